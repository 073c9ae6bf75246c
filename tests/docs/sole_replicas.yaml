# More nodes than its sole replicas need, so that a plan saves only by starting them first.
apiVersion: v1
items:
- {kind: Node, metadata: {name: a}, status: &room {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}}
- {kind: Node, metadata: {name: b}, status: *room}
- {kind: Node, metadata: {name: c}, status: *room}
- kind: Pod
  metadata:
    name: mail-5d9-a
    labels: &hash {pod-template-hash: 5d9}
    ownerReferences: [{kind: ReplicaSet, name: mail-5d9, controller: true}]
  spec: &spec {nodeName: a, containers: [{name: main, resources: {requests: {cpu: "1", memory: 1Gi}}}]}
- kind: Pod
  metadata: {name: wiki-5d9-a, labels: *hash, ownerReferences: [{kind: ReplicaSet, name: wiki-5d9, controller: true}]}
  spec: {<<: *spec, nodeName: b}
- kind: Pod
  metadata: {name: chat-5d9-a, labels: *hash, ownerReferences: [{kind: ReplicaSet, name: chat-5d9, controller: true}]}
  spec: {<<: *spec, nodeName: c}
- {kind: Deployment, metadata: {name: mail}, spec: {replicas: 1}}
- {kind: Deployment, metadata: {name: wiki}, spec: {replicas: 1}}
- {kind: Deployment, metadata: {name: chat}, spec: {replicas: 1}}
kind: List

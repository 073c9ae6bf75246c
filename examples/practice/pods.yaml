# These pods name their nodes, so that everyone starts from the same placement. The ReplicaSets of workloads.yaml
# adopt them, and replace any that is evicted.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: web-1, labels: {app: web, pod-template-hash: 5d9c7}}
  spec:
    nodeName: node-2
    containers: &web [{name: main, image: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: web-2, labels: {app: web, pod-template-hash: 5d9c7}}
  spec: {nodeName: node-3, containers: *web}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-3, labels: {app: web, pod-template-hash: 5d9c7}}
  spec: {nodeName: node-4, containers: *web}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-4, labels: {app: web, pod-template-hash: 5d9c7}}
  spec: {nodeName: node-5, containers: *web}
- apiVersion: v1
  kind: Pod
  metadata: {name: api-1, labels: {app: api, pod-template-hash: 7f6b8}}
  spec:
    nodeName: node-2
    containers: &api [{name: main, image: api, resources: {requests: {cpu: "1", memory: 2Gi}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: api-2, labels: {app: api, pod-template-hash: 7f6b8}}
  spec: {nodeName: node-3, containers: *api}
- apiVersion: v1
  kind: Pod
  metadata: {name: api-3, labels: {app: api, pod-template-hash: 7f6b8}}
  spec: {nodeName: node-4, containers: *api}
- apiVersion: v1
  kind: Pod
  metadata: {name: api-4, labels: {app: api, pod-template-hash: 7f6b8}}
  spec: {nodeName: node-5, containers: *api}
- apiVersion: v1
  kind: Pod
  metadata: {name: mailer-1, labels: {app: mailer, pod-template-hash: 6c4d5}}
  spec:
    nodeName: node-6
    containers: [{name: main, image: mailer, resources: {requests: {cpu: 250m, memory: 512Mi}}}]

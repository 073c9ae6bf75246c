# An ordinary cluster, as `stowage snapshot` would take it, less the fields that play no part.
# Anchors (&name) and aliases (*name) stand for what repeats.
#
# Its nine nodes, in three zones, are mostly empty. Yet all but one run a pod that a plain eviction would harm:
# the only replica of a Deployment, a pod with an emptyDir, or the database.
apiVersion: v1
kind: List
items:
- kind: Node
  metadata:
    name: node-1
    labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a, node.kubernetes.io/instance-type: general-4}
  status: &node
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
- kind: Node
  metadata:
    name: node-2
    labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b, node.kubernetes.io/instance-type: general-4}
  status: *node
- kind: Node
  metadata:
    name: node-3
    labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: c, node.kubernetes.io/instance-type: general-4}
  status: *node
- kind: Node
  metadata:
    name: node-4
    labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: a, node.kubernetes.io/instance-type: general-4}
  status: *node
- kind: Node
  metadata:
    name: node-5
    labels: {kubernetes.io/hostname: node-5, topology.kubernetes.io/zone: b, node.kubernetes.io/instance-type: general-4}
  status: *node
- kind: Node
  metadata:
    name: node-6
    labels: {kubernetes.io/hostname: node-6, topology.kubernetes.io/zone: c, node.kubernetes.io/instance-type: general-4}
  status: *node
- kind: Node
  metadata:
    name: node-7
    labels: {kubernetes.io/hostname: node-7, topology.kubernetes.io/zone: a, node.kubernetes.io/instance-type: general-4}
  status: *node
- kind: Node
  metadata:
    name: node-8
    labels: {kubernetes.io/hostname: node-8, topology.kubernetes.io/zone: b, node.kubernetes.io/instance-type: general-4}
  status: *node
- kind: Node
  metadata:
    name: node-9
    labels: {kubernetes.io/hostname: node-9, topology.kubernetes.io/zone: c, node.kubernetes.io/instance-type: general-4}
  status: *node

# The shop front.
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec: {replicas: 6, selector: {matchLabels: {app: web}}}
- {kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}}}
- kind: Pod
  metadata: &web
    name: web-1
    namespace: shop
    labels: {app: web, pod-template-hash: 5d9c7}
    ownerReferences: [{kind: ReplicaSet, name: web-5d9c7, controller: true}]
  spec: &web-spec
    nodeName: node-2
    containers: [{name: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}]
  status: &up {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {kind: Pod, metadata: {<<: *web, name: web-2}, spec: {<<: *web-spec, nodeName: node-3}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-3}, spec: {<<: *web-spec, nodeName: node-4}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-4}, spec: {<<: *web-spec, nodeName: node-5}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-5}, spec: {<<: *web-spec, nodeName: node-7}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-6}, spec: {<<: *web-spec, nodeName: node-9}, status: *up}

# Its budget lets one pod go at a time.
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api, namespace: shop}
  spec: {replicas: 4, selector: {matchLabels: {app: api}}}
- {kind: Service, metadata: {name: api, namespace: shop}, spec: {selector: {app: api}}}
- kind: PodDisruptionBudget
  metadata: {name: api, namespace: shop}
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: api}}}
  status: {disruptionsAllowed: 1}
- kind: Pod
  metadata: &api
    name: api-1
    namespace: shop
    labels: {app: api, pod-template-hash: 7f6b8}
    ownerReferences: [{kind: ReplicaSet, name: api-7f6b8, controller: true}]
  spec: &api-spec
    nodeName: node-3
    containers: [{name: api, resources: {requests: {cpu: 750m, memory: 2Gi}}}]
  status: *up
- {kind: Pod, metadata: {<<: *api, name: api-2}, spec: {<<: *api-spec, nodeName: node-6}, status: *up}
- {kind: Pod, metadata: {<<: *api, name: api-3}, spec: {<<: *api-spec, nodeName: node-8}, status: *up}
- {kind: Pod, metadata: {<<: *api, name: api-4}, spec: {<<: *api-spec, nodeName: node-9}, status: *up}

# It keeps scratch data in an emptyDir.
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cache, namespace: shop}
  spec: {replicas: 2, selector: {matchLabels: {app: cache}}}
- {kind: Service, metadata: {name: cache, namespace: shop}, spec: {selector: {app: cache}}}
- kind: Pod
  metadata: &cache
    name: cache-1
    namespace: shop
    labels: {app: cache, pod-template-hash: 8b2f4}
    ownerReferences: [{kind: ReplicaSet, name: cache-8b2f4, controller: true}]
  spec: &cache-spec
    nodeName: node-7
    containers: [{name: cache, resources: {requests: {cpu: 250m, memory: 2Gi}}}]
    volumes: [{name: scratch, emptyDir: {}}]
  status: *up
- {kind: Pod, metadata: {<<: *cache, name: cache-2}, spec: {<<: *cache-spec, nodeName: node-8}, status: *up}

# Each of these five has one replica.
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: login, namespace: shop}
  spec: {replicas: 1, selector: {matchLabels: {app: login}}}
- {kind: Service, metadata: {name: login, namespace: shop}, spec: {selector: {app: login}}}
- kind: Pod
  metadata:
    name: login-1
    namespace: shop
    labels: {app: login, pod-template-hash: 6c4d5}
    ownerReferences: [{kind: ReplicaSet, name: login-6c4d5, controller: true}]
  spec:
    nodeName: node-2
    containers: [{name: login, resources: {requests: {cpu: 250m, memory: 512Mi}}}]
  status: *up

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: mail, namespace: shop}
  spec: {replicas: 1, selector: {matchLabels: {app: mail}}}
- {kind: Service, metadata: {name: mail, namespace: shop}, spec: {selector: {app: mail}}}
- kind: Pod
  metadata:
    name: mail-1
    namespace: shop
    labels: {app: mail, pod-template-hash: 9d7b6}
    ownerReferences: [{kind: ReplicaSet, name: mail-9d7b6, controller: true}]
  spec:
    nodeName: node-3
    containers: [{name: mail, resources: {requests: {cpu: 250m, memory: 512Mi}}}]
  status: *up

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: search, namespace: shop}
  spec: {replicas: 1, selector: {matchLabels: {app: search}}}
- {kind: Service, metadata: {name: search, namespace: shop}, spec: {selector: {app: search}}}
- kind: Pod
  metadata:
    name: search-1
    namespace: shop
    labels: {app: search, pod-template-hash: 4f8c9}
    ownerReferences: [{kind: ReplicaSet, name: search-4f8c9, controller: true}]
  spec:
    nodeName: node-4
    containers: [{name: search, resources: {requests: {cpu: 500m, memory: 2Gi}}}]
  status: *up

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: billing, namespace: shop}
  spec: {replicas: 1, selector: {matchLabels: {app: billing}}}
- {kind: Service, metadata: {name: billing, namespace: shop}, spec: {selector: {app: billing}}}
- kind: Pod
  metadata:
    name: billing-1
    namespace: shop
    labels: {app: billing, pod-template-hash: 7c5f2}
    ownerReferences: [{kind: ReplicaSet, name: billing-7c5f2, controller: true}]
  spec:
    nodeName: node-5
    containers: [{name: billing, resources: {requests: {cpu: 500m, memory: 1Gi}}}]
  status: *up

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: admin, namespace: shop}
  spec: {replicas: 1, selector: {matchLabels: {app: admin}}}
- {kind: Service, metadata: {name: admin, namespace: shop}, spec: {selector: {app: admin}}}
- kind: Pod
  metadata:
    name: admin-1
    namespace: shop
    labels: {app: admin, pod-template-hash: 5b6d8}
    ownerReferences: [{kind: ReplicaSet, name: admin-5b6d8, controller: true}]
  spec:
    nodeName: node-6
    containers: [{name: admin, resources: {requests: {cpu: 250m, memory: 512Mi}}}]
  status: *up

# A StatefulSet's pod cannot run twice, so the database stays where it is.
- kind: Pod
  metadata: {name: db-0, namespace: shop, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}
  spec:
    nodeName: node-1
    containers: [{name: db, resources: {requests: {cpu: "2", memory: 8Gi}}}]
  status: *up

# A small shop, as `kubectl get nodes,pods,pdb -A -o yaml` would list it, less the fields that play no part.
# Anchors (&name) and aliases (*name) stand for what repeats.
#
#   node     zone  cores  asked  what is going on
#   big-1    a     8      3.1    holds the database, a sole replica
#   big-2    b     8      3.6    holds an upload that a finalizer keeps Terminating
#   small-1  a     4      3.85   a hot spot, with two web replicas side by side
#   small-2  b     4      1.1    nearly empty
#   small-3  a     4      1.1    nearly empty
#   small-4  b     4      1.6    sick: its kernel reports a deadlock
#   small-5  a     4      2.1    dead, with two stuck pods and one that has yet to be evicted
#   small-6  b     4      0.6    nearly empty
#   small-7  a     4      0.1    runs nothing but the log agent
#
# The cluster is more than half empty, yet the nightly report is Pending: no node has its 6 cores free.
apiVersion: v1
items:
- kind: Node
  metadata: {name: big-1, labels: {kubernetes.io/hostname: big-1, topology.kubernetes.io/zone: a}}
  status: &big
    allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
- kind: Node
  metadata: {name: big-2, labels: {kubernetes.io/hostname: big-2, topology.kubernetes.io/zone: b}}
  status: *big
- kind: Node
  metadata: {name: small-1, labels: {kubernetes.io/hostname: small-1, topology.kubernetes.io/zone: a}}
  status: &small
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
- kind: Node
  metadata: {name: small-2, labels: {kubernetes.io/hostname: small-2, topology.kubernetes.io/zone: b}}
  status: *small
- kind: Node
  metadata: {name: small-3, labels: {kubernetes.io/hostname: small-3, topology.kubernetes.io/zone: a}}
  status: *small
- kind: Node
  metadata: {name: small-4, labels: {kubernetes.io/hostname: small-4, topology.kubernetes.io/zone: b}}
  status:
    <<: *small
    conditions:
    - {type: Ready, status: "True"}
    - {type: KernelDeadlock, status: "True", lastTransitionTime: "2025-03-03T12:00:00Z"}
- kind: Node
  metadata: {name: small-5, labels: {kubernetes.io/hostname: small-5, topology.kubernetes.io/zone: a}}
  spec:
    taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]
  status:
    <<: *small
    conditions: [{type: Ready, status: Unknown, lastTransitionTime: "2025-03-03T10:15:00Z"}]
- kind: Node
  metadata: {name: small-6, labels: {kubernetes.io/hostname: small-6, topology.kubernetes.io/zone: b}}
  status: *small
- kind: Node
  metadata: {name: small-7, labels: {kubernetes.io/hostname: small-7, topology.kubernetes.io/zone: a}}
  status: *small

# The shop front.
- kind: Pod
  metadata: &web
    name: web-1
    namespace: shop
    ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]
  spec: &web-spec
    nodeName: small-1
    containers: [{name: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}]
  status: &up {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {kind: Pod, metadata: {<<: *web, name: web-2}, spec: {<<: *web-spec, nodeName: small-1}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-3}, spec: {<<: *web-spec, nodeName: small-2}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-4}, spec: {<<: *web-spec, nodeName: small-3}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-5}, spec: {<<: *web-spec, nodeName: small-4}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-6}, spec: {<<: *web-spec, nodeName: small-6}, status: *up}
- {kind: Pod, metadata: {<<: *web, name: web-7}, spec: {<<: *web-spec, nodeName: big-2}, status: *up}
- kind: Pod
  metadata: {<<: *web, name: web-8, deletionTimestamp: "2025-03-03T10:20:30Z", deletionGracePeriodSeconds: 30}
  spec: {<<: *web-spec, nodeName: small-5}
  status: *up

# No two of these may share a node, and their budget lets one go at a time.
- kind: Pod
  metadata: &api
    name: api-1
    namespace: shop
    labels: {app: api}
    ownerReferences: [{kind: ReplicaSet, name: api, controller: true}]
  spec: &api-spec
    nodeName: small-1
    containers: [{name: api, resources: {requests: {cpu: "1", memory: 2Gi}}}]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {labelSelector: {matchLabels: {app: api}}, topologyKey: kubernetes.io/hostname}
  status: *up
- {kind: Pod, metadata: {<<: *api, name: api-2}, spec: {<<: *api-spec, nodeName: big-2}, status: *up}
- {kind: Pod, metadata: {<<: *api, name: api-3}, spec: {<<: *api-spec, nodeName: small-4}, status: *up}
- kind: PodDisruptionBudget
  metadata: {name: api, namespace: shop}
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: api}}}
  status: {disruptionsAllowed: 1}

# The largest running pods that can move.
- kind: Pod
  metadata: &find
    name: find-1
    namespace: shop
    ownerReferences: [{kind: ReplicaSet, name: find, controller: true}]
  spec: &find-spec
    nodeName: small-1
    containers: [{name: find, resources: {requests: {cpu: 1750m, memory: 6Gi}}}]
  status: *up
- {kind: Pod, metadata: {<<: *find, name: find-2}, spec: {<<: *find-spec, nodeName: big-2}, status: *up}

# These wait out a dead node, so one is still bound to it.
- kind: Pod
  metadata: &mail
    name: mail-1
    namespace: shop
    ownerReferences: [{kind: ReplicaSet, name: mail, controller: true}]
  spec: &mail-spec
    nodeName: small-2
    containers: [{name: mail, resources: {requests: {cpu: 500m, memory: 2Gi}}}]
    tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists}]
  status: *up
- {kind: Pod, metadata: {<<: *mail, name: mail-2}, spec: {<<: *mail-spec, nodeName: small-3}, status: *up}
- {kind: Pod, metadata: {<<: *mail, name: mail-3}, spec: {<<: *mail-spec, nodeName: small-5}, status: *up}

# Held in place without `--allow sole-replica`.
- kind: Pod
  metadata: {name: db-0, namespace: shop, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}
  spec:
    nodeName: big-1
    containers: [{name: db, resources: {requests: {cpu: "3", memory: 12Gi}}}]
  status: *up

# Stuck, and not safe to clear: the dead node may still be running it.
- kind: Pod
  metadata:
    name: queue-0
    namespace: shop
    ownerReferences: [{kind: StatefulSet, name: queue, controller: true}]
    deletionTimestamp: "2025-03-03T10:20:30Z"
    deletionGracePeriodSeconds: 30
  spec:
    nodeName: small-5
    containers: [{name: queue, resources: {requests: {cpu: "1", memory: 2Gi}}}]
  status: *up

# Stuck. Only `--allow cleanup` gives its room back.
- kind: Pod
  metadata:
    name: upload-1
    namespace: shop
    ownerReferences: [{kind: ReplicaSet, name: upload, controller: true}]
    deletionTimestamp: "2025-03-03T07:40:30Z"
    deletionGracePeriodSeconds: 30
    finalizers: [example.com/flush-uploads]
  spec:
    nodeName: big-2
    containers: [{name: upload, resources: {requests: {cpu: 250m, memory: 4Gi}}}]
  status: *up

# Pending until a plan makes room for it.
- kind: Pod
  metadata: {name: report, namespace: batch, ownerReferences: [{kind: Job, name: report, controller: true}]}
  spec:
    containers: [{name: report, resources: {requests: {cpu: "6", memory: 16Gi}}}]
  status: {phase: Pending}

# The log agent goes with its node.
- kind: Pod
  metadata: &log
    name: log-1
    namespace: kube-system
    ownerReferences: [{kind: DaemonSet, name: log, controller: true}]
  spec: &log-spec
    nodeName: small-1
    containers: [{name: log, resources: {requests: {cpu: 100m, memory: 256Mi}}}]
    tolerations: [{operator: Exists}]
  status: *up
- {kind: Pod, metadata: {<<: *log, name: log-2}, spec: {<<: *log-spec, nodeName: small-2}, status: *up}
- {kind: Pod, metadata: {<<: *log, name: log-3}, spec: {<<: *log-spec, nodeName: small-3}, status: *up}
- {kind: Pod, metadata: {<<: *log, name: log-4}, spec: {<<: *log-spec, nodeName: small-4}, status: *up}
- {kind: Pod, metadata: {<<: *log, name: log-5}, spec: {<<: *log-spec, nodeName: small-5}, status: *up}
- {kind: Pod, metadata: {<<: *log, name: log-6}, spec: {<<: *log-spec, nodeName: small-6}, status: *up}
- {kind: Pod, metadata: {<<: *log, name: log-7}, spec: {<<: *log-spec, nodeName: small-7}, status: *up}
- {kind: Pod, metadata: {<<: *log, name: log-8}, spec: {<<: *log-spec, nodeName: big-1}, status: *up}
- {kind: Pod, metadata: {<<: *log, name: log-9}, spec: {<<: *log-spec, nodeName: big-2}, status: *up}
kind: List

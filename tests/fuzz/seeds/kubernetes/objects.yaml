kind: Node
metadata: {name: n1, creationTimestamp: "2025-03-01T12:00:00Z", labels: {topology.kubernetes.io/zone: a}}
spec: {taints: [{key: k, value: v, effect: NoSchedule}]}
status:
  allocatable: {cpu: 4, memory: 8Gi, pods: 110}
  addresses: [{address: 10.0.0.1}]
  conditions: [{type: Ready, status: "True"}]
---
kind: Pod
metadata:
  name: web
  namespace: s
  labels: {app: web}
  annotations: {karpenter.sh/do-not-disrupt: 30m}
  deletionTimestamp: "2025-03-01T12:00:30Z"
  deletionGracePeriodSeconds: 30
  finalizers: [a/b]
  ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]
spec:
  nodeName: n1
  priority: 5
  overhead: {cpu: 1m}
  initContainers: [{name: i, restartPolicy: Always, resources: {requests: {cpu: 1}}}]
  containers: [{name: c, ports: [{hostPort: 80}], resources: {requests: {memory: 1Gi}}}]
  tolerations: [{key: k, operator: Exists}]
  volumes: [{persistentVolumeClaim: {claimName: c}}, {emptyDir: {}}]
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}]
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: z, labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}
status:
  phase: Running
  startTime: "2025-03-01T11:00:00Z"
  containerStatuses: [{name: c, restartCount: 2}, {name: d, restartCount: 2147483647}]
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2025-03-01T11:00:09Z"}]
---
{kind: PodDisruptionBudget, metadata: {name: b, namespace: s}, spec: {minAvailable: 50%, selector: {}}}
---
{kind: PersistentVolumeClaim, metadata: {name: c, namespace: s}, spec: {volumeName: v}}
---
kind: PersistentVolume
metadata: {name: v}
spec:
  csi: {driver: d}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: n, operator: Gt, values: ["1"]}]}]}}

# Every field that the reader takes and examples/cluster.yaml lacks, and a secret wherever one could be.
apiVersion: v1
kind: List
items:
- kind: Node
  metadata:
    name: a
    labels: {topology.kubernetes.io/zone: east}
    annotations: {karpenter.sh/do-not-disrupt: "true", karpenter.sh/do-not-consolidate: "true", note: SECRET}
    deletionTimestamp: "2025-03-01T12:00:00Z"
  spec:
    providerID: SECRET
    unschedulable: true
    taints: [{key: k, value: v, effect: NoExecute, timeAdded: "2025-03-02T12:00:00Z"}]
  status:
    capacity: {cpu: "8", memory: 8Gi, pods: "10"}
    addresses: [{type: InternalIP, address: 10.0.0.1}]
    conditions: [{type: DiskPressure, status: "True", message: SECRET}]
    images: [{names: [SECRET]}]
    nodeInfo: {machineID: SECRET}
- kind: Node
  metadata: {name: b, annotations: {cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"}}
  status: {allocatable: {cpu: "8", memory: 8Gi, pods: "10"}}
- kind: CSINode
  metadata: {name: a}
  spec: {drivers: [{name: disk, nodeID: SECRET, allocatable: {count: 3}}]}
- kind: Namespace
  metadata: {name: default, labels: {team: shop}, annotations: {note: SECRET}}
- kind: PodDisruptionBudget
  metadata: {name: unseen, generation: 2}
  spec: {selector: {matchLabels: {app: rich}}}
  status: {disruptionsAllowed: 1, observedGeneration: 1}
- kind: PersistentVolume
  metadata: {name: disk, labels: {topology.kubernetes.io/zone: east, note: SECRET}}
  spec:
    accessModes: [ReadWriteMany]
    csi: {driver: disk, volumeHandle: SECRET, volumeAttributes: {key: SECRET}, nodeStageSecretRef: {name: SECRET}}
    claimRef: {namespace: default, name: data}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: k, operator: Exists}]}]}}
- {kind: PersistentVolume, metadata: {name: local}, spec: {hostPath: {path: SECRET}}}
- {kind: PersistentVolume, metadata: {name: old}, spec: {awsElasticBlockStore: {volumeID: SECRET}}}
- {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeName: disk}}
- {kind: PersistentVolumeClaim, metadata: {name: rival}, spec: {volumeName: disk}}
- kind: PersistentVolumeClaim
  metadata: {name: local, annotations: {volume.kubernetes.io/selected-node: b}}
  spec: {volumeName: local}
- {kind: PersistentVolumeClaim, metadata: {name: old}, spec: {volumeName: old, accessModes: [ReadOnlyMany]}}
- {kind: PersistentVolumeClaim, metadata: {name: lost}, spec: {volumeName: old}, status: {phase: Lost}}
- kind: Pod
  metadata:
    name: rich
    uid: u-1
    labels: {app: rich}
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: SECRET
      karpenter.sh/do-not-disrupt: 30m
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: cache
    managedFields: [{manager: SECRET}]
    ownerReferences: [{kind: StatefulSet, name: rich, controller: true}]
    finalizers: [backup]
    deletionTimestamp: "2025-03-01T14:00:00Z"
    deletionGracePeriodSeconds: 7
  spec:
    nodeName: a
    serviceAccountName: SECRET
    imagePullSecrets: [{name: SECRET}]
    schedulerName: other
    priority: 5
    hostNetwork: true
    overhead: {cpu: 10m}
    nodeSelector: {disk: fast}
    tolerations: [{key: k, operator: Exists, tolerationSeconds: 5}]
    affinity: {futureAffinity: {}}
    topologySpreadConstraints: [{topologyKey: zone, maxSkew: 2, labelSelector: {matchLabels: {app: rich}}}]
    schedulingGates: [{name: SECRET}]
    resourceClaims: [{name: SECRET}]
    workloadRef: {name: SECRET}
    initContainers:
    - {name: side, restartPolicy: Always, args: [SECRET], resources: {limits: {cpu: 100m}}}
    containers:
    - name: main
      image: SECRET
      command: [SECRET]
      env: [{name: PASSWORD, value: SECRET}]
      envFrom: [{secretRef: {name: SECRET}}]
      lifecycle: {preStop: {exec: {command: [SECRET]}}}
      ports: [{containerPort: 53, protocol: UDP, hostIP: 10.0.0.1}, {containerPort: 80, hostPort: 81}]
      resources: {requests: {cpu: "1", memory: 1Gi}}
      readinessProbe: {initialDelaySeconds: 300, httpGet: {httpHeaders: [{name: Authorization, value: SECRET}]}}
      startupProbe: {initialDelaySeconds: 300, periodSeconds: 60, failureThreshold: 20, exec: {command: [SECRET]}}
    ephemeralContainers: [{name: debug, command: [SECRET]}]
    volumes:
    - {name: keys, secret: {secretName: SECRET}}
    - {name: share, iscsi: {secretRef: {name: SECRET}}}
    - {name: cache, hostPath: {path: SECRET}}
    - {name: memory, emptyDir: {medium: Memory}}
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: scratch, ephemeral: {volumeClaimTemplate: {metadata: {annotations: {note: SECRET}}}}}
  status:
    message: SECRET
    startTime: "2025-03-01T12:00:00Z"
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2025-03-01T13:00:00Z", message: SECRET}]
    containerStatuses:
    - name: main
      allocatedResources: {cpu: "2"}
      resources: {requests: {memory: 2Gi}}
      state: {running: {startedAt: "2025-03-01T12:01:00Z"}}
      lastState: {terminated: {finishedAt: "2025-03-03T12:00:00Z", message: SECRET}}
    initContainerStatuses: [{name: side, restartCount: 2}]
- kind: Pod
  metadata: {name: static, annotations: {kubernetes.io/config.mirror: "1", karpenter.sh/do-not-evict: "true"}}
  spec:
    nodeName: b
    priorityClassName: system-node-critical
    terminationGracePeriodSeconds: 90
    resources: {requests: {cpu: "1"}, limits: {memory: 1Gi}}
    containers: [{name: main}]
    volumes: [{name: local, persistentVolumeClaim: {claimName: local}}]
  status: {allocatedResources: {cpu: "3"}, resources: {requests: {memory: 3Gi}}, extendedResourceClaimStatus: {}}
- kind: Pod
  metadata: {name: shy, annotations: {descheduler.alpha.kubernetes.io/prefer-no-eviction: ""}}
  spec: {containers: [{name: main}], schedulingGroup: {name: SECRET}}
- {kind: Pod, metadata: {name: failed}, spec: {nodeName: b, containers: [{name: main}]}, status: {phase: Failed}}
- kind: Node
  metadata: {name: c}
  status:
    allocatable: {cpu: "8", memory: 8Gi, pods: "10"}
    declaredFeatures: [RestartAllContainersOnContainerExits, UserNamespacesHostNetworkSupport]
    nodeInfo: {architecture: arm64, operatingSystem: linux, bootID: SECRET}
- {kind: Node, metadata: {name: d}, status: {allocatable: {cpu: "8"}, nodeInfo: {kubeletVersion: v1.25.0-vk-aci}}}
- kind: PersistentVolume
  metadata: {name: discarded}
  spec: {hostPath: {path: SECRET}, persistentVolumeReclaimPolicy: Delete}
  status: {phase: Released}
- {kind: PersistentVolume, metadata: {name: idle}, spec: {hostPath: {path: SECRET}}}
- kind: PersistentVolumeClaim
  metadata: {name: discarded, annotations: {volume.kubernetes.io/selected-node: c, note: SECRET}}
  spec: {volumeName: discarded}
- kind: PersistentVolumeClaim
  metadata: {name: idle, annotations: {volume.kubernetes.io/selected-node: c}}
  spec: {volumeName: idle}
- kind: Pod
  metadata:
    name: step
    ownerReferences: [{apiVersion: example.com/v1, kind: StatefulSet, name: flow, controller: true}]
  spec:
    restartPolicy: Never
    os: {name: windows}
    hostNetwork: true
    hostUsers: false
    containers: [{name: main, restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: SECRET}}]}]
    volumes: [{name: keys, csi: {driver: disk, volumeAttributes: {key: SECRET}}}]
- kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 4
    ordinals: {start: 1}
    template:
      spec: {containers: [{name: main, env: [{name: KEY, value: SECRET}], resources: {requests: {cpu: "2"}}}]}
- kind: Pod
  metadata: &db {name: db-1, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}
  spec: &db-spec {nodeName: c, containers: [{name: main, resources: {requests: {cpu: "64"}}}]}
  status: &db-status
    conditions: [{type: PodResizePending, status: "True", reason: Infeasible, message: SECRET}]
    containerStatuses: [{name: main, allocatedResources: {cpu: "1"}}]
- {kind: Pod, metadata: {<<: *db, name: db-2, annotations: {vpaUpdates: SECRET}}, spec: *db-spec, status: *db-status}
- {kind: Pod, metadata: {<<: *db, name: db-3, generation: 1}, spec: {nodeName: c, containers: [{name: main}]}}
- {kind: Pod, metadata: {<<: *db, name: db-4}, spec: *db-spec, status: {<<: *db-status, conditions: [], resize: Infeasible}}
- {kind: ReplicaSet, metadata: {name: tied}, spec: {template: {spec: {nodeName: c, containers: [{image: SECRET}]}}}}
- {kind: Pod, metadata: {name: tied, ownerReferences: [{kind: ReplicaSet, name: tied, controller: true}]}, spec: *db-spec}
- kind: ResourceSlice
  metadata: {name: gpus}
  spec:
    driver: gpu.nvidia.com
    nodeName: c
    pool: {name: pool, generation: 1}
    devices:
    - {name: whole, attributes: {uuid: {string: u}, note: {string: SECRET}}}
    - {name: part, basic: {attributes: {parentUUID: {string: u}}}}
- kind: ResourceClaim
  metadata: {name: gpu}
  status:
    reservedFor: [{name: tied}]
    allocation: {devices: {results: [{driver: gpu.nvidia.com, pool: pool, device: part}], config: [{opaque: SECRET}]}}
- kind: Pod
  metadata:
    name: web-5d9-a
    labels: {app: web, pod-template-hash: 5d9}
    ownerReferences: [{kind: ReplicaSet, name: web-5d9, controller: true}]
  spec: &web-spec
    nodeName: c
    priorityClassName: high
    activeDeadlineSeconds: 60
    containers: [{name: main, resources: {limits: {cpu: "1"}}}]
- kind: Pod
  metadata:
    name: canary-77f-a
    labels: {app: canary, pod-template-hash: 77f}
    ownerReferences: [{kind: ReplicaSet, name: canary-77f, controller: true}]
  spec: *web-spec
- kind: Pod
  metadata:
    name: stray-88f-a
    labels: {app: stray, pod-template-hash: 88f}
    ownerReferences: [{kind: ReplicaSet, name: stray-88f, controller: true}]
  spec: *web-spec
- kind: DaemonSet
  metadata: {name: devices}
  spec:
    selector: {matchLabels: {app: devices}}
    template:
      metadata: {labels: {app: devices}}
      spec:
        nodeSelector: {accelerator: "true"}
        tolerations: [{operator: Exists}]
        containers: [{name: main, image: SECRET, resources: {requests: {cpu: 50m}}, ports: [{hostPort: 9400}]}]
- kind: Deployment
  metadata: {name: web, generation: 2, annotations: {note: SECRET}}
  spec: {strategy: {rollingUpdate: {maxSurge: 1}}, template: {spec: {containers: [{image: SECRET}]}}}
  status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, conditions: [{message: SECRET}]}
- {kind: Deployment, metadata: {name: canary}, spec: {selector: {matchLabels: {app: canary}}}}
- {kind: Deployment, metadata: {name: stray}, spec: {replicas: 0}}
- {kind: ReplicaSet, metadata: {name: adopter}, spec: {replicas: 0, selector: {matchLabels: {app: stray}}}}
- {kind: Service, metadata: {name: canary}, spec: {selector: {pod-template-hash: 77f}, externalName: SECRET}}
- kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 5, metrics: [{external: SECRET}]}
- kind: ResourceQuota
  metadata: {name: high}
  spec:
    hard: {limits.cpu: "8"}
    scopes: [Terminating]
    scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
  status: {hard: {limits.cpu: "6"}, used: {limits.cpu: "3"}}
- kind: PodDisruptionBudget
  metadata: {name: yielding}
  spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
  status: &met {disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1}
- {kind: PodDisruptionBudget, metadata: {name: never}, spec: {maxUnavailable: 0}, status: *met}
- {kind: PodDisruptionBudget, metadata: {name: all}, spec: {minAvailable: 100%}, status: *met}
- apiVersion: karpenter.sh/v1beta1
  kind: NodePool
  metadata: {name: web, annotations: {note: SECRET}}
  spec:
    limits: {cpu: "100"}
    template:
      metadata: {labels: {team: shop}, annotations: {note: SECRET}}
      spec:
        nodeClassRef: {name: SECRET}
        requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
        taints: [{key: shop, effect: NoSchedule}]
  status: {conditions: [{type: Ready, status: "False", message: SECRET}]}
- {apiVersion: karpenter.sh/v1beta1, kind: NodePool, metadata: {name: fixed}, spec: {replicas: 0, template: {spec: {}}}}
- apiVersion: karpenter.sh/v1beta1
  kind: NodePool
  metadata: {name: going, deletionTimestamp: "2025-01-01T00:00:00Z"}
  spec: {template: {spec: {}}}

# Jobs for examples/cluster.yaml that use every kind of constraint, so that a plan for them has every field.
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  replicas: 2
  selector: &own {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      priority: 10
      containers:
      - name: main
        image: search
        ports: [{containerPort: 9200, hostPort: 9200, protocol: UDP, hostIP: 127.0.0.1}]
        resources: {requests: {cpu: 100m, memory: 128Mi}}
      nodeSelector: {topology.kubernetes.io/zone: b}
      tolerations: [{key: dedicated, value: search, effect: NoSchedule}, {key: spot, operator: Exists}]
      topologySpreadConstraints:
      - {labelSelector: *own, topologyKey: kubernetes.io/hostname, maxSkew: 2, whenUnsatisfiable: ScheduleAnyway}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]
              matchFields: [{key: metadata.name, operator: NotIn, values: [small-4]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 20, preference: {matchExpressions: [{key: generation, operator: Gt, values: ["3"]}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {labelSelector: *own, topologyKey: topology.kubernetes.io/zone}
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 30, podAffinityTerm: {labelSelector: {}, topologyKey: kubernetes.io/hostname, namespaces: [shop]}}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {labelSelector: {matchLabels: {app: noisy}}, topologyKey: kubernetes.io/hostname, namespaceSelector: {}}
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 40, podAffinityTerm: {labelSelector: *own, topologyKey: kubernetes.io/hostname}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: index, namespace: shop}
spec:
  serviceName: index
  selector: {matchLabels: {app: index}}
  template:
    metadata: {labels: {app: index}}
    spec:
      containers: [{name: main, image: index, resources: {requests: {cpu: 100m, memory: 1G}}}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}

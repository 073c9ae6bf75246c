jobs:
  - {name: transcode, queue: arm, replicas: 3, cpu: 4, memory: 8Gi}
  - {name: api, queue: general, replicas: 4, cpu: 2, memory: 4Gi}
  - {name: reindex, queue: general, replicas: 4, cpu: 6, memory: 16Gi, gang: true}
  - {name: train, queue: general, replicas: 3, cpu: 4, memory: 8Gi, gang: true}

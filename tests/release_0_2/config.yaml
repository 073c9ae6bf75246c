format: stowage.config/1
profile: production
allow: [start-first, degraded]
hold:
  - {namespaces: [shop], selector: app=db}
lift:
  - {selector: app=web, allow: [empty-dir, cross-architecture]}
growth: {share: 10%, autoscalers: true}
least_nodes:
  - {pool: general, zone: "*", nodes: 1}
waves: {moves: 5, moves_per_node: 3}
controllers: [example.com/WorkerPool]
schedulers: [bin-packing-scheduler]
price_per_node: 0.01
loss: {start_first_factor: 0.4}
provision:
  pools:
    - {pool: general, types: ["compute-*", "general-*"], exclude_types: [general-8], zones: [a, b], architectures: [amd64], max_nodes: 12, max_new_nodes: 5}
  spot_share: 30%
  spot_risk: 4%
  discount: 10%
  paid:
    - {instance_type: general-4, nodes: 1}
  node_start_seconds: 120
  wave_seconds: 45
choose:
  strategy: steady
  limits: {occupancy: today+2, resource: 4000/month, moves: 50}
  steady: {move: 0.001, margin: 3%}
search: {evaluations: 16, front_size: 12}

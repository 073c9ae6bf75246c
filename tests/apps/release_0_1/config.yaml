format: stowage.config/1
allow: [sole-replica, cleanup]
limits: {ceiling: {cpu: 90%}, reserve: 5%}
strategies: {weekend: {resource: 5, occupancy: 1}}
search: {evaluations: 16, front_size: 12}
queues:
  batch: {capacity: 20%, maximum: 50%}
  default: {capacity: 80%}

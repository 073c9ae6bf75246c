format: stowage.config/1
allow: sole-replica, cleanup
limits: {ceiling: 85%, overcommit: {cpu: 4}, slow_start_seconds: 2m}
occupancy: {knee: 0.5}
health:
  severities: {page: P0, info: ignore}
  ignored_alerts: [Noisy]
  model: {terms: [{signal: faults, weight: 1, log1p: true, typical: 0.1}]}
strategies:
  night: resource=3,loss=1

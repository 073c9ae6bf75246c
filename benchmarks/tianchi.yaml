# The score of the Alibaba Global Scheduling competition, 2018: each machine in use costs
# 1 + 10 (exp(max(0, cpu load - 0.5)) - 1), averaged over the periods. `occupancy` below is the second-order
# expansion of its second term, so `resource` + `occupancy` approximates the score.
format: stowage.config/1
prices: 0
price_per_node: 1
occupancy:
  cpu: {knee: 50%, a: 10, b: 5}
  memory: {a: 0, b: 0}
  storage: {a: 0, b: 0}
search:
  focus: {resource: 1, occupancy: 1}

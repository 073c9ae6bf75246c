# yaml-language-server: $schema=../docs/schemas/config.schema.json
#
# stowage optimize examples/cluster.yaml --config examples/config.yaml -o run
#
# Whatever is left out keeps its default. docs/configuration.md lists every key.

# As --allow: sole replicas may move, and plans may clear stuck pods where that is safe.
allow: [sole-replica, cleanup]

limits:
  ceiling: {cpu: 90%, memory: 85%} # No pod arrives where it would take the load above this.
  reserve: 10% # The kept nodes supply this much beyond total demand.

# The price of a core and of a GiB, for nodes that have no price of their own.
prices: {cpu: 0.03, memory: 0.004}

# A node starts to count as a hot spot at this share of its cpu.
occupancy:
  cpu: {knee: 75%}

# A move to another zone costs twice as much as one within it.
loss:
  cross_zone_factor: 2

# Weights for `stowage choose --strategy NAME`, beside the presets.
strategies:
  weekend: {resource: 5, occupancy: 1}
  sale-day: {occupancy: 4, health: 3, loss: 2}

# What an unattended `stowage choose` picks. To use it, take away the comment marks.
# choose: {strategy: steady, limits: {occupancy: today, moves: 200}}

# Partitions by processor, and queues that share them. To use these, take away the comment marks.
# partitions: {node_label: kubernetes.io/arch, default: amd64}
# queues:
#   native: {capacity: 20%, labels: [arm64], default_label: arm64, partitions: {arm64: {capacity: 100%}}}
#   default: {capacity: 80%, maximum: 90%}

# Queues for the cluster in mixed-arch/. The ARM nodes are a partition, which lends its idle room.
partitions:
  node_label: arch
  default: amd64
  non_exclusive: [arm64]

queues:
  # Work that needs an ARM-only library goes here, and so runs on ARM nodes alone.
  - name: arm
    capacity: 0%
    labels: [arm64]
    default_label: arm64
    partitions:
      arm64: {capacity: 100%}

  # Portable work runs on x86, or on ARM while that is idle. It cannot ask for ARM.
  - name: general
    capacity: 100%
    labels: []

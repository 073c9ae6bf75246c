# The VMs use a small part of their sizes, so their measured load is to decide what fits.
format: stowage.config/1
limits:
  overcommit: {cpu: 8, memory: 4}

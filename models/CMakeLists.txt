stowage_library(models
  SOURCES
    assumed_sizes.cpp
    class_index.cpp
    counters/relations.cpp
    counters/spreads.cpp
    curves.cpp
    holds.cpp
    host_needs.cpp
    model.cpp
    node_filter.cpp
    node_health.cpp
    node_pins.cpp
    objectives/health.cpp
    objectives/loss.cpp
    objectives/occupancy.cpp
    objectives/quality.cpp
    objectives/residual.cpp
    objectives/resource.cpp
    objectives/utilization.cpp
    placement.cpp
    pod_class.cpp
    problem.cpp
    provision/absent_nodes.cpp
    provision/ceilings.cpp
    provision/daemons.cpp
    provision/pool_limits.cpp
    queues/ledger.cpp
    queues/partitions.cpp
    queues/queue_tree.cpp
    queues/tenancy.cpp
    scopes.cpp
    sizes.cpp
    stand_ins.cpp
    standby.cpp
    stuck_pods.cpp
    survival/rehearsal.cpp
    survival/rehearsal_packing.cpp
    survival/spare_room.cpp
    survival/survival.cpp
    wishes/company.cpp
    wishes/distinct_domains.cpp
    wishes/even_spread.cpp
    wishes/mended_nodes.cpp
    wishes/preferred_nodes.cpp
  # Programs reach forecasts through this library and models/forecast/.
  USES cluster statistics)

add_subdirectory(rules)

# At -O2, GCC leaves the kernels' selects as branches.
set_source_files_properties(curves.cpp PROPERTIES COMPILE_OPTIONS "-fno-trapping-math")

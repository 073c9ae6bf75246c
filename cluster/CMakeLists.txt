stowage_library(cluster
  SOURCES
    capacity_type.cpp
    containers.cpp
    creation.cpp
    fingerprint.cpp
    input_error.cpp
    new_nodes.cpp
    node_labels.cpp
    resources.cpp
    run.cpp
    selector.cpp
    snapshot.cpp
    steps.cpp
    type_name.cpp
    usage_span.cpp
  USES base
  LINKS PkgConfig::xxhash)

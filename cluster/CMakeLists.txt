stowage_library(cluster
  SOURCES
    capacity_type.cpp
    creation.cpp
    fingerprint.cpp
    input_error.cpp
    new_nodes.cpp
    resources.cpp
    run.cpp
    selector.cpp
    snapshot.cpp
    steps.cpp
    usage_span.cpp
  USES base
  LINKS PkgConfig::xxhash)

stowage_library(cluster
  SOURCES
    creation.cpp
    fingerprint.cpp
    input_error.cpp
    resources.cpp
    run.cpp
    selector.cpp
    snapshot.cpp
    steps.cpp
    usage_span.cpp
  USES base
  LINKS PkgConfig::xxhash)

stowage_library(cluster
  SOURCES
    creation.cpp
    fingerprint.cpp
    input_error.cpp
    phrases.cpp
    resources.cpp
    run.cpp
    selector.cpp
    snapshot.cpp
    text.cpp
    unicode.cpp
    usage_span.cpp
  LINKS PkgConfig::icu PkgConfig::xxhash)

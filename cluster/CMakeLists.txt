stowage_library(cluster
  SOURCES
    input_error.cpp
    resources.cpp
    run.cpp
    selector.cpp
    snapshot.cpp)

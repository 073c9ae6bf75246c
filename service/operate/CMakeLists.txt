stowage_library(operate
  SOURCES
    annotations.cpp
    operate.cpp
    succession.cpp
    term.cpp
    watched_cluster.cpp
  USES agent service
  LINKS absl::strings ZLIB::ZLIB)

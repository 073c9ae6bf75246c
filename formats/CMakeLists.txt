find_package(ZLIB REQUIRED)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)

stowage_library(formats
  SOURCES
    input/byte_stream.cpp
    input/quantity.cpp
    input/source.cpp
    input/timestamp.cpp
    yaml/events.cpp
    yaml/scalars.cpp
    yaml/yaml_to_json.cpp
  USES cluster
  LINKS
    PkgConfig::libyaml
    ZLIB::ZLIB)

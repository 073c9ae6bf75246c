find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)

stowage_library(formats
  SOURCES
    input/byte_stream.cpp
    input/find_files.cpp
    input/node_finder.cpp
    input/quantity.cpp
    input/source.cpp
    input/timestamp.cpp
    kubernetes/assemble.cpp
    kubernetes/dump_reader.cpp
    kubernetes/field.cpp
    kubernetes/gaps.cpp
    kubernetes/inventory.cpp
    kubernetes/json_splitter.cpp
    kubernetes/kind.cpp
    kubernetes/marks.cpp
    kubernetes/node_object.cpp
    kubernetes/pod_constraints.cpp
    kubernetes/pod_object.cpp
    kubernetes/requests.cpp
    kubernetes/selectors.cpp
    kubernetes/storage_objects.cpp
    kubernetes/times.cpp
    snapshot_reader.cpp
    yaml/events.cpp
    yaml/scalars.cpp
    yaml/yaml_to_json.cpp
  USES cluster
  LINKS
    PkgConfig::libyaml
    simdjson::simdjson
    ZLIB::ZLIB)

add_subdirectory(config)
add_subdirectory(csv)
add_subdirectory(document)
add_subdirectory(health)
add_subdirectory(jobs)
add_subdirectory(output)
add_subdirectory(plan)
add_subdirectory(prices)
add_subdirectory(run)
add_subdirectory(usage)
add_subdirectory(yarn)

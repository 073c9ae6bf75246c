find_package(ZLIB REQUIRED)

stowage_tests(formats
  SOURCES
    document/resources_binding_test.cpp
    input/encodings.cpp
    input/quantity_test.cpp
    input/source_test.cpp
    input/timestamp_test.cpp
    kubernetes/assemble_test.cpp
    kubernetes/dump_reader_test.cpp
    kubernetes/dumps.cpp
    kubernetes/json_splitter_test.cpp
    kubernetes/node_object_test.cpp
    kubernetes/pod_constraints_test.cpp
    kubernetes/pod_object_test.cpp
    kubernetes/real_dumps_test.cpp
    kubernetes/requests_test.cpp
    kubernetes/storage_objects_test.cpp
    snapshot_reader_test.cpp
    yaml/yaml_to_json_test.cpp
  USES formats
  LINKS
    ZLIB::ZLIB)

add_subdirectory(config)
add_subdirectory(csv)
add_subdirectory(health)
add_subdirectory(jobs)
add_subdirectory(output)
add_subdirectory(plan)
add_subdirectory(prices)
add_subdirectory(run)
add_subdirectory(usage)
add_subdirectory(yarn)

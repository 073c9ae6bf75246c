find_package(ZLIB REQUIRED)

stowage_tests(formats
  SOURCES
    input/encodings.cpp
    input/quantity_test.cpp
    input/source_test.cpp
    input/timestamp_test.cpp
    kubernetes/real_dumps_test.cpp
    yaml/yaml_to_json_test.cpp
  USES formats
  LINKS
    ZLIB::ZLIB)

add_subdirectory(csv)

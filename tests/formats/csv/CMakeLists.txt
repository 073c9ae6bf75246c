target_sources(formats_tests
  PRIVATE
    cluster_reader_test.cpp
    exports_test.cpp
    kubectl_syntax_test.cpp
    resource_column_test.cpp
    table_test.cpp)

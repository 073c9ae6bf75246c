target_sources(formats_tests
  PRIVATE
    forecast_writer_test.cpp
    kubectl_top_test.cpp
    long_files_test.cpp
    replies_test.cpp
    usage_table_test.cpp
    written_time_test.cpp)

target_sources(formats_tests PRIVATE write_file_test.cpp)

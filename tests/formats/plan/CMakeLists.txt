target_sources(formats_tests PRIVATE plan_file_test.cpp)

target_sources(formats_tests PRIVATE config_test.cpp)

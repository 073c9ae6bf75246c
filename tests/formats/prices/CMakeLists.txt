target_sources(formats_tests PRIVATE prices_test.cpp)

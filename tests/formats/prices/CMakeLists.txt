target_sources(formats_tests PRIVATE allocatable_test.cpp catalog_test.cpp node_prices_test.cpp prices_test.cpp)

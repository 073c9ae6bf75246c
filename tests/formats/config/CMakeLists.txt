target_sources(formats_tests PRIVATE config_test.cpp queues_binding_test.cpp)

target_sources(formats_tests PRIVATE choice_test.cpp config_test.cpp guard_rails_test.cpp provision_test.cpp queues_binding_test.cpp)

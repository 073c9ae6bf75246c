stowage_tests(cluster
  SOURCES
    input_error_test.cpp
    selector_test.cpp
  USES cluster)

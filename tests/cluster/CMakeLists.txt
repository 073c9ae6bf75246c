stowage_tests(cluster
  SOURCES
    fingerprint_test.cpp
    input_error_test.cpp
    selector_test.cpp
  USES cluster)

stowage_tests(cluster
  SOURCES
    fingerprint_test.cpp
    input_error_test.cpp
    phrases_test.cpp
    selector_test.cpp
    text_test.cpp
    unicode_test.cpp
  USES cluster)

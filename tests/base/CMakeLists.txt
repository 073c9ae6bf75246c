stowage_tests(base SOURCES phrases_test.cpp text_test.cpp unicode_test.cpp USES base)

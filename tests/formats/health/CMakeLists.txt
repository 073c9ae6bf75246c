target_sources(formats_tests PRIVATE alerts_test.cpp history_reader_test.cpp model_file_test.cpp signals_test.cpp)

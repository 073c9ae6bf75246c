target_sources(formats_tests PRIVATE run_folder_test.cpp)

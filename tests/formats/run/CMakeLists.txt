target_sources(formats_tests PRIVATE archive_test.cpp run_folder_test.cpp)

stowage_library(test_support SOURCES files.cpp USES cluster)
target_compile_definitions(stowage_test_support PRIVATE STOWAGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

stowage_library(test_support SOURCES files.cpp process.cpp USES cluster)
# Nothing refers to it, so the linker would leave it in a library.
add_library(no_default_cluster OBJECT no_default_cluster.cpp)
stowage_compile_options(no_default_cluster)
target_sources(stowage_test_support INTERFACE $<TARGET_OBJECTS:no_default_cluster>)
target_compile_definitions(stowage_test_support PRIVATE STOWAGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

stowage_library(test_clusters SOURCES builders.cpp oracle.cpp oracle_guard_rails.cpp random_guard_rails.cpp oracle_rules.cpp random_catalog.cpp random_cluster.cpp USES cluster)

stowage_library(fuzz_harness SOURCES harness.cpp USES formats test_support)
add_custom_target(fuzzers)

foreach(name catalog checkpoint config csv health json_splitter kubernetes plan quantity run selector usage yaml)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE stowage::fuzz_harness fmt::fmt -fsanitize=fuzzer)
  stowage_compile_options(fuzz_${name})
  add_dependencies(fuzzers fuzz_${name})
endforeach()

# This one file, so that the planner and pagmo need not be built under the sanitizers.
target_sources(fuzz_checkpoint PRIVATE ${PROJECT_SOURCE_DIR}/optimizer/checkpoint.cpp)
target_link_libraries(fuzz_checkpoint PRIVATE Boost::serialization PkgConfig::xxhash)
target_link_libraries(fuzz_yaml PRIVATE nlohmann_json::nlohmann_json)

# How every target of the project is declared.

function(stowage_compile_options target)
  set_property(GLOBAL APPEND PROPERTY STOWAGE_TARGETS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Fused multiply-add would round differently from one processor to the next.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
                         -Wno-missing-field-initializers $<$<BOOL:${STOWAGE_WERROR}>:-Werror>)
  # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329). It also takes a source
  # that is compiled with its folder for a header, and then objects to members of private types.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-subobject-linkage>")
endfunction()

# stowage_library(FOLDER SOURCES ... [USES folder...] [LINKS library...]) makes stowage::FOLDER.
function(stowage_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
  list(TRANSFORM arg_USES PREPEND stowage::)
  add_library(stowage_${name} STATIC ${arg_SOURCES})
  add_library(stowage::${name} ALIAS stowage_${name})
  set_target_properties(stowage_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  # So that code which may go into a shared library is inlined as freely as any other.
  target_compile_options(stowage_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(stowage_${name} INTERFACE $<BUILD_INTERFACE:${published_headers}>)
  target_link_libraries(stowage_${name} PUBLIC ${arg_USES} PRIVATE fmt::fmt ${arg_LINKS})
  stowage_compile_options(stowage_${name})
endfunction()

# stowage_tests(FOLDER SOURCES ... [USES folder...] [LINKS library...]) makes the program FOLDER_tests.
function(stowage_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
  list(TRANSFORM arg_USES PREPEND stowage::)
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE ${arg_USES} ${arg_LINKS} stowage::test_support fmt::fmt
                        GTest::gmock GTest::gtest_main)
  stowage_compile_options(${name}_tests)
  # Test code takes longer to optimize than to run.
  target_compile_options(${name}_tests PRIVATE -O0)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

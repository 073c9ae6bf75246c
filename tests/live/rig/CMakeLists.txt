stowage_library(test_rig SOURCES control_plane.cpp endpoint_watch.cpp fake_cloud.cpp neighbours.cpp objects.cpp
                observer.cpp USES test_support LINKS CURL::libcurl)
target_link_libraries(stowage_test_rig PUBLIC nlohmann_json::nlohmann_json)
target_compile_options(stowage_test_rig PRIVATE -O0)

# These tests mostly wait, so they start first, and two control planes may run at a time.
function(stowage_needs_control_plane test)
  get_property(earlier GLOBAL PROPERTY STOWAGE_CONTROL_PLANE_TESTS)
  set_property(GLOBAL APPEND PROPERTY STOWAGE_CONTROL_PLANE_TESTS ${test})
  list(LENGTH earlier count)
  math(EXPR lane "${count} % 2")
  set_tests_properties(${test} PROPERTIES RESOURCE_LOCK control_plane_${lane} COST 100)
endfunction()

# stowage_kubernetes_tests(NAME SUITES ... SOURCES ... [USES folder...]) makes the program NAME_tests. CTest runs
# a whole suite in one process, so that its tests share a control plane.
function(stowage_kubernetes_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SUITES;SOURCES;USES")
  list(TRANSFORM arg_USES PREPEND stowage::)
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE ${arg_USES} stowage::test_rig fmt::fmt GTest::gmock GTest::gtest_main)
  stowage_compile_options(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE STOWAGE_COMMAND="$<TARGET_FILE:stowage>")
  foreach(suite IN LISTS arg_SUITES)
    add_test(NAME Kubernetes.${suite} COMMAND ${name}_tests --gtest_filter=${suite}.*:*/${suite}.*)
    set_tests_properties(Kubernetes.${suite} PROPERTIES TIMEOUT 900
                         SKIP_REGULAR_EXPRESSION "is not on PATH: scripts/install-kubernetes"
                         FAIL_REGULAR_EXPRESSION "Running 0 tests")
    stowage_needs_control_plane(Kubernetes.${suite})
  endforeach()
endfunction()

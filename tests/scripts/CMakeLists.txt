foreach(name Layers Setup)
  string(TOLOWER ${name}_test script)
  add_test(NAME Scripts.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()

if(STOWAGE_INSTALL)
  add_test(NAME Scripts.FindPackage COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-install find-package)
  set_tests_properties(Scripts.FindPackage PROPERTIES ENVIRONMENT STOWAGE_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
endif()

# The example is a project of its own. This target has it linted, and compiled with our warnings.
add_library(library_example OBJECT ${PROJECT_SOURCE_DIR}/examples/library/cheapest_plan.cpp)
target_link_libraries(library_example PRIVATE stowage::formats stowage::optimizer)
stowage_compile_options(library_example)

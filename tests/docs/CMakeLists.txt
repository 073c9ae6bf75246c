# The first python3 on PATH may be a private one, which does not see the system's packages.
function(stowage_reads_schemas result candidate)
  execute_process(COMMAND ${candidate} -c "import yaml; from jsonschema import Draft202012Validator, RefResolver"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(STOWAGE_DOCS_PYTHON python3 VALIDATOR stowage_reads_schemas REQUIRED
             DOC "A Python 3 that has the packages jsonschema and yaml")

add_executable(print_schemas print_schemas.cpp)
target_link_libraries(print_schemas PRIVATE stowage::formats)
stowage_compile_options(print_schemas)
add_custom_target(schemas COMMAND ${CMAKE_COMMAND} -E env STOWAGE_PRINT_SCHEMAS=$<TARGET_FILE:print_schemas>
                  ${STOWAGE_DOCS_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_schemas.py DEPENDS print_schemas)

function(stowage_docs_test name module)
  add_test(NAME ${name} COMMAND ${STOWAGE_DOCS_PYTHON} -B -m unittest --verbose ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT STOWAGE_COMMAND=$<TARGET_FILE:stowage> TIMEOUT 600
                       FAIL_REGULAR_EXPRESSION "Ran 0 tests" ${ARGN})
endfunction()

stowage_docs_test(Docs.Examples examples_test)
stowage_docs_test(Docs.Links links_test)
stowage_docs_test(Docs.Options options_test)
stowage_docs_test(Docs.Schemas schemas_test ENVIRONMENT_MODIFICATION STOWAGE_PRINT_SCHEMAS=set:$<TARGET_FILE:print_schemas>)
stowage_docs_test(Kubernetes.Tutorial tutorial_test
                  SKIP_REGULAR_EXPRESSION "is not on PATH: scripts/install-kubernetes")
stowage_needs_control_plane(Kubernetes.Tutorial)

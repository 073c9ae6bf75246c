find_program(STOWAGE_PYTHON python3 REQUIRED)

set(promises Checkpoints Surface)
# The client is built without the sanitizers' libraries.
if(STOWAGE_INSTALL AND NOT STOWAGE_SANITIZE)
  list(APPEND promises Client)
endif()

foreach(promise IN LISTS promises)
  add_test(NAME Release01.${promise} COMMAND ${STOWAGE_PYTHON} -B -m unittest --verbose promises_test.${promise}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Release01.${promise} PROPERTIES ENVIRONMENT STOWAGE_COMMAND=$<TARGET_FILE:stowage>
                       TIMEOUT 600 FAIL_REGULAR_EXPRESSION "Ran 0 tests")
endforeach()

find_program(STOWAGE_PYTHON python3 REQUIRED)

add_test(NAME Release02.Files COMMAND ${STOWAGE_PYTHON} -B -m unittest --verbose files_test
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Release02.Files PROPERTIES ENVIRONMENT STOWAGE_COMMAND=$<TARGET_FILE:stowage>
                     TIMEOUT 600 FAIL_REGULAR_EXPRESSION "Ran 0 tests")

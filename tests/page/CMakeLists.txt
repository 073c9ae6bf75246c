function(page_test name file)
  add_test(NAME Page.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${file}_test.js ${ARGN})
  set_tests_properties(Page.${name} PROPERTIES
    ENVIRONMENT STOWAGE_COMMAND=$<TARGET_FILE:stowage> SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# Firefox is slower to drive, so it gets only the tests whose names match. STOWAGE_BROWSER=firefox gives it all.
function(firefox_test file pattern)
  page_test(${file}.firefox ${file} --test-name-pattern=${pattern})
  set_property(TEST Page.${file}.firefox APPEND PROPERTY ENVIRONMENT STOWAGE_BROWSER=firefox)
  set_property(TEST Page.${file}.firefox PROPERTY FAIL_REGULAR_EXPRESSION "ℹ pass 0")
endfunction()

foreach(name answers choice console download names new_nodes sharing size views)
  page_test(${name} ${name})
endforeach()

firefox_test(sharing "a colleague")
firefox_test(views "linked between|run of release")
firefox_test(console "approves, withdraws|keeps the reader's place")

add_test(NAME Kubernetes.Console COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run approval_test.js)
set_tests_properties(Kubernetes.Console PROPERTIES
  ENVIRONMENT STOWAGE_COMMAND=$<TARGET_FILE:stowage> SKIP_RETURN_CODE 77 TIMEOUT 900
  SKIP_REGULAR_EXPRESSION "is not on PATH: scripts/install-kubernetes")
stowage_needs_control_plane(Kubernetes.Console)

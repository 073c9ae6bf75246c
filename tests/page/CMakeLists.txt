foreach(name choice console download names new_nodes size views)
  add_test(NAME Page.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${name}_test.js)
  set_tests_properties(Page.${name} PROPERTIES
    ENVIRONMENT STOWAGE_COMMAND=$<TARGET_FILE:stowage> SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

stowage_tests(service
  SOURCES api_test.cpp caller.cpp crash_test.cpp engine_test.cpp plans_test.cpp small_cluster.cpp store_test.cpp
  USES live service
  LINKS OpenSSL::SSL PkgConfig::httplib ZLIB::ZLIB)
target_compile_definitions(service_tests PRIVATE STOWAGE_COMMAND="$<TARGET_FILE:stowage>")
add_dependencies(service_tests stowage)

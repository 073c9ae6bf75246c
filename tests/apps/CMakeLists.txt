find_package(nlohmann_json REQUIRED)

stowage_tests(apps
  SOURCES
    inspect_test.cpp
    main_path_test.cpp
    process.cpp
    survival_test.cpp
    usage_test.cpp
  LINKS nlohmann_json::nlohmann_json)
target_compile_definitions(apps_tests PRIVATE STOWAGE_COMMAND="$<TARGET_FILE:stowage>")
add_dependencies(apps_tests stowage)

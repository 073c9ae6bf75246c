stowage_tests(apps
  SOURCES
    availability_test.cpp
    bare_clusters_test.cpp
    bill_test.cpp
    choosing_test.cpp
    completion_test.cpp
    drain_test.cpp
    explain_test.cpp
    faults_test.cpp
    fit_health_test.cpp
    fleet_test.cpp
    inspect_test.cpp
    main_path_test.cpp
    measured_load_test.cpp
    new_nodes_test.cpp
    node_files_test.cpp
    output_names_test.cpp
    process.cpp
    ranks_test.cpp
    rightsize_test.cpp
    scheduler_test.cpp
    settings_options_test.cpp
    stored_files_test.cpp
    summary_test.cpp
    survival_test.cpp
    usage_test.cpp
    what_if_test.cpp
  LINKS nlohmann_json::nlohmann_json)
target_compile_definitions(apps_tests PRIVATE STOWAGE_COMMAND="$<TARGET_FILE:stowage>")
set_source_files_properties(ranks_test.cpp PROPERTIES
  COMPILE_DEFINITIONS STOWAGE_MPIRUN="$<$<BOOL:${STOWAGE_HAS_MPI}>:${MPIEXEC_EXECUTABLE}>")
add_dependencies(apps_tests stowage)

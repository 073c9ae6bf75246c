add_subdirectory(rig)

stowage_kubernetes_tests(deploy SUITES Deploy SOURCES deploy_test.cpp)
stowage_kubernetes_tests(steering SUITES Leases Steers SteersBy SOURCES lease_test.cpp steering_test.cpp USES live)

stowage_tests(client
  SOURCES
    client_credentials_test.cpp
    client_kubeconfig_test.cpp
    client_kuberc_test.cpp
    client_mock.cpp
    client_requests_test.cpp
    passing_blockers_test.cpp
    plan_progress_test.cpp
    prometheus_hosted_test.cpp
    prometheus_real_test.cpp
    server_test.cpp
    snapshot_test.cpp
  USES live
  LINKS absl::strings nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::httplib ZLIB::ZLIB)
target_compile_definitions(client_tests PRIVATE STOWAGE_COMMAND="$<TARGET_FILE:stowage>")
add_dependencies(client_tests stowage)
stowage_kubernetes_tests(snapshot SUITES LiveSnapshot SOURCES snapshot_cluster_test.cpp USES formats)
stowage_kubernetes_tests(cache SUITES Cache CacheWith SOURCES cache_test.cpp USES live)
stowage_kubernetes_tests(apply
  SUITES
    ApplyBeside ApplyCompany ApplyCrash ApplyCrashBy ApplyFaults ApplyFirst ApplyFirstThen ApplyMoves ApplyMovesBy
    ApplyNodeCommands ApplyNodes ApplyNodesBy ApplyPaced ApplyRepair ApplyRepairKilled ApplyRepairNeeded
    ApplySlow ApplyStops ApplyWhatIf ApplyWhole
  SOURCES
    apply_company_test.cpp
    apply_crash_test.cpp
    apply_faults_test.cpp
    apply_fixture.cpp
    apply_moves_test.cpp
    apply_neighbours_test.cpp
    apply_node_commands_test.cpp
    apply_nodes_test.cpp
    apply_pacing_test.cpp
    apply_repair_test.cpp
    apply_slow_test.cpp
    apply_start_first_test.cpp
    apply_stops_test.cpp
    apply_what_if_test.cpp
    apply_whole_test.cpp)
add_dependencies(apply_tests stowage)

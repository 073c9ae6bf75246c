stowage_tests(agent SOURCES client_commands_test.cpp job_body_test.cpp job_outcome_test.cpp round_apply_test.cpp
              served.cpp USES agent)
target_compile_definitions(agent_tests PRIVATE STOWAGE_COMMAND="$<TARGET_FILE:stowage>")
add_dependencies(agent_tests stowage)

stowage_kubernetes_tests(two_clusters SUITES TwoClusters SOURCES served.cpp two_clusters_test.cpp)
add_dependencies(two_clusters_tests stowage)

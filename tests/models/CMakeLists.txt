stowage_tests(models
  SOURCES
    contract_test.cpp
    holds_test.cpp
    node_rules_test.cpp
    objectives_test.cpp
    peer_rules_test.cpp
    spreads_test.cpp
  USES planner test_clusters)

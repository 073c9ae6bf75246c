stowage_tests(scheduler
  SOURCES
    batcher_test.cpp
    explain_test.cpp
    fleet_test.cpp
    guidance_test.cpp
    new_rule_test.cpp
    place_test.cpp
    production_test.cpp
    properties_test.cpp
    queues_test.cpp
    rebalance_test.cpp
    recover_test.cpp
  USES scheduler optimizer test_clusters)

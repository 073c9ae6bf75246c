stowage_tests(scheduler
  SOURCES
    guidance_test.cpp
    place_test.cpp
    properties_test.cpp
    queues_test.cpp
    rebalance_test.cpp
    recover_test.cpp
  USES scheduler optimizer test_clusters)

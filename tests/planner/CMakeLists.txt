stowage_tests(planner
  SOURCES
    bound_and_greedy_test.cpp
    inspect_test.cpp
    sequencer_test.cpp
    verify_test.cpp
  USES planner test_clusters)

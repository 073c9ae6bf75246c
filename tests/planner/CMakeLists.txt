stowage_tests(planner
  SOURCES
    bound_and_greedy_test.cpp
    emptying_test.cpp
    guard_rails_test.cpp
    inspect_test.cpp
    provision_test.cpp
    sequencer_test.cpp
    start_first_test.cpp
    survival_test.cpp
    verify_test.cpp
  USES planner test_clusters)

stowage_tests(planner
  SOURCES
    inspect_test.cpp
    verify_test.cpp
  USES planner test_clusters)

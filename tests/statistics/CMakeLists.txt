stowage_tests(statistics
  SOURCES
    calibration_test.cpp
    forecast_test.cpp
    health_fit_test.cpp
    lineage_test.cpp
    replay_test.cpp
  USES planner test_clusters)

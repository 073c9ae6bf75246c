stowage_tests(statistics
  SOURCES
    calibration_test.cpp
    forecast_test.cpp
    health_fit_test.cpp
    lineage_test.cpp
    look_back_test.cpp
    replay_test.cpp size_estimate_test.cpp
  USES formats planner test_clusters)

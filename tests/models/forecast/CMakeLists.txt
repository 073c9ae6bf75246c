target_sources(models_tests
  PRIVATE
    calibration_test.cpp
    forecast_test.cpp
    lineage_test.cpp
    replay_test.cpp)

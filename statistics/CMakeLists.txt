stowage_library(statistics
  SOURCES
    forecast/background.cpp
    forecast/forecast.cpp
    forecast/history.cpp
    forecast/lineage.cpp
    forecast/look_back.cpp
    forecast/methods.cpp
    forecast/replay.cpp
    forecast/resource_forecast.cpp
    forecast/series_forecast.cpp
    forecast/timeline.cpp
    forecast/trial_nodes.cpp
    health_fit/assessment.cpp
    health_fit/health_fit.cpp
    health_fit/logistic.cpp
    sizing/size_estimate.cpp
  USES cluster
  LINKS Eigen3::Eigen)

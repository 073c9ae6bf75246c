find_package(TBB REQUIRED)

target_sources(stowage_models
  PRIVATE
    background.cpp
    forecast.cpp
    history.cpp
    lineage.cpp
    methods.cpp
    replay.cpp
    resource_forecast.cpp
    series_forecast.cpp
    timeline.cpp
    trial_nodes.cpp)
target_link_libraries(stowage_models PRIVATE TBB::tbb)

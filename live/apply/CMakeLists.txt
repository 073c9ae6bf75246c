target_sources(stowage_live
  PRIVATE
    abort.cpp
    apply.cpp
    controllers.cpp
    cordons.cpp
    creations.cpp
    executor.cpp
    itinerary.cpp
    live_check.cpp
    patient_api.cpp
    pod_actions.cpp
    pod_mirror.cpp
    pod_view.cpp
    precedence.cpp
    rights.cpp
    wave_run.cpp)
target_link_libraries(stowage_live PRIVATE PkgConfig::xxhash)

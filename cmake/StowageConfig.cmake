# find_package(Stowage) gives stowage::cluster, formats, models, planner, optimizer, scheduler and live.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/StowageTargets.cmake)

# find_package(Stowage) gives stowage::cluster, formats, models, planner, optimizer, scheduler and live.

set(stowage_finding QUIET)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
if(stowage_missing)
  list(JOIN stowage_missing ", " stowage_missing)
  set(Stowage_NOT_FOUND_MESSAGE "Stowage needs these, with their development files: ${stowage_missing}")
  set(Stowage_FOUND FALSE)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/StowageTargets.cmake)

foreach(stowage_component IN LISTS Stowage_FIND_COMPONENTS)
  if(TARGET stowage::${stowage_component})
    set(Stowage_${stowage_component}_FOUND TRUE)
  elseif(Stowage_FIND_REQUIRED_${stowage_component})
    set(Stowage_NOT_FOUND_MESSAGE "Stowage has no library called ${stowage_component}")
    set(Stowage_FOUND FALSE)
  endif()
endforeach()

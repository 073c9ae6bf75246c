stowage_library(live
  SOURCES
    lease.cpp
  USES planner formats
  LINKS nlohmann_json::nlohmann_json)

add_subdirectory(client)
add_subdirectory(server)
add_subdirectory(snapshot)
add_subdirectory(steering)
add_subdirectory(providers)
add_subdirectory(apply)

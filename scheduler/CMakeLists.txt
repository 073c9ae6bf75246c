stowage_library(scheduler
  SOURCES
    admission.cpp
    arrived_nodes.cpp
    finish.cpp
    gate.cpp
    guidance.cpp
    heat.cpp
    obstacles.cpp
    place.cpp
    placer.cpp
    queue_standings.cpp
    rebalance.cpp
    recover.cpp
    round_robin.cpp
    simulator.cpp
    turn.cpp
  USES planner)

add_subdirectory(fleet)
add_subdirectory(explain)

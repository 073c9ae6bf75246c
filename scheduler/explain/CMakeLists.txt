target_sources(stowage_scheduler
  PRIVATE
    blocker_ranking.cpp
    causes.cpp
    node_answer.cpp
    pod_answer.cpp
    what_if.cpp)

stowage_library(agent
  SOURCES
    agent.cpp
    cut_off.cpp
    events.cpp
    job_outcome.cpp
    repeat.cpp
    round_apply.cpp
    state_report.cpp
    work.cpp
    work_object.cpp
    worker.cpp
  USES service_client)

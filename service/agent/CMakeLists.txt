stowage_library(agent
  SOURCES
    agent.cpp
    cut_off.cpp
    job_outcome.cpp
    state_report.cpp
    work.cpp
    work_object.cpp
    worker.cpp
  USES service_client)

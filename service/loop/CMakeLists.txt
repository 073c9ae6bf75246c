stowage_library(loop
  SOURCES
    consolidator.cpp
    duties.cpp
    ledger.cpp
    neighbours.cpp
    replica_history.cpp
    round.cpp
    round_consolidation.cpp
    round_duties.cpp
    sightings.cpp
    stored_forms.cpp
    windows.cpp
    worth.cpp
  USES live optimizer
  LINKS absl::time nlohmann_json::nlohmann_json)

pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.35)
find_package(SQLiteCpp REQUIRED)

add_subdirectory(loop)

stowage_library(service
  SOURCES
    api/documents.cpp
    api/loop_documents.cpp
    api/metrics.cpp
    api/routes.cpp
    engine/accounts.cpp
    engine/clusters.cpp
    engine/dispatching.cpp
    engine/engine.cpp
    engine/inputs.cpp
    engine/jobs.cpp
    engine/loops.cpp
    engine/proposals.cpp
    http/access.cpp
    http/router.cpp
    http/server.cpp
    obsolete_plans.cpp
    rounds.cpp
    service.cpp
    store/loop_records.cpp
    store/pruning.cpp
    store/schema.cpp
    store/store.cpp
  USES formats loop scheduler
  LINKS nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::sqlite SQLiteCpp Threads::Threads)

add_subdirectory(client)
add_subdirectory(agent)
add_subdirectory(operate)

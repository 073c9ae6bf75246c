stowage_library(service_client SOURCES job_body.cpp service_client.cpp USES live LINKS PkgConfig::xxhash)
target_link_libraries(stowage_service_client PUBLIC nlohmann_json::nlohmann_json)

target_sources(stowage_live PRIVATE
  allow_list.cpp
  collections.cpp
  draft.cpp
  history_queries.cpp
  metrics_api.cpp
  objects.cpp
  prometheus.cpp
  prometheus_login.cpp
  take_snapshot.cpp
  usage_records.cpp)
target_link_libraries(stowage_live PRIVATE ZLIB::ZLIB)

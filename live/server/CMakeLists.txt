target_sources(stowage_live PRIVATE
  bounded_server.cpp
  request_stream.cpp)
target_link_libraries(stowage_live PRIVATE OpenSSL::SSL PkgConfig::httplib Threads::Threads)

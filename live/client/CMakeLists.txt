target_sources(stowage_live PRIVATE
  api_session.cpp
  client.cpp
  credentials.cpp
  exec_plugin.cpp
  http.cpp
  kubeconfig.cpp
  kuberc.cpp
  secret_field.cpp
  secret_file.cpp
  secret_yaml.cpp
  subprocess.cpp
  url.cpp
  watcher.cpp)
target_link_libraries(stowage_live PRIVATE absl::strings CURL::libcurl)

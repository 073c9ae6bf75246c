find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

target_sources(stowage_live PRIVATE
  admission.cpp
  certificate.cpp
  policy_steering.cpp
  steering.cpp
  tls_server.cpp
  webhook_review.cpp
  webhook_steering.cpp)
target_link_libraries(stowage_live PRIVATE OpenSSL::SSL PkgConfig::httplib)

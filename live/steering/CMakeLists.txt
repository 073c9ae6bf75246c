target_sources(stowage_live PRIVATE
  admission.cpp
  certificate.cpp
  policy_steering.cpp
  steering.cpp
  tls_server.cpp
  webhook_review.cpp
  webhook_service.cpp
  webhook_steering.cpp)
target_link_libraries(stowage_live PRIVATE OpenSSL::SSL)

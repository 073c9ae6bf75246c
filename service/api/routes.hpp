#pragma once

#include "service/http/router.hpp"
#include "service/service.hpp"

namespace stowage::service {

/// Sizes are in bytes.
struct ApiLimits {
  std::size_t job = std::size_t{1} << 20;
  std::size_t outcome = std::size_t{8} << 20;
  std::size_t plan = std::size_t{64} << 20;
  std::size_t snapshot = std::size_t{256} << 20;
  std::size_t unpacked_snapshot = std::size_t{2} << 30;
  std::size_t key = 200;
  int page = 1000;
  Seconds wait{60};
  int waiters = 128;  ///< Long polls at once. Others are answered without waiting.
};

/// The routes of docs/openapi.yaml. The service must outlive them.
std::vector<Route> api_routes(Service& service, const ApiLimits& limits = {});

}  // namespace stowage::service

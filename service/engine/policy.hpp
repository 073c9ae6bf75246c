#pragma once

#include <map>

#include "scheduler/fleet/batcher.hpp"
#include "scheduler/fleet/fleet.hpp"
#include "service/records.hpp"

namespace stowage::service {

struct ServicePolicy {
  DispatchPolicy dispatch;
  BatchPolicy batch;
  std::optional<std::int64_t> slots;  ///< Replicas that may run at once. With none, as many as have room.

  Seconds stale_after{60};
  int retries = 5;  ///< After the first attempt.
  Seconds retry_interval{30};

  Seconds upkeep_interval{300};
  Seconds plan_expiry{900};
  bool auto_apply = false;

  std::size_t max_queued = 100'000;                       ///< Jobs that are queued, blocked or pending,
  std::size_t max_queued_bytes = std::size_t{256} << 20;  ///< and their bodies together.

  std::map<std::string, Settings> configs;  ///< By cluster. The one under "" is for the others.
};

}  // namespace stowage::service

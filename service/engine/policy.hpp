#pragma once

#include <functional>
#include <map>

#include "scheduler/fleet/batcher.hpp"
#include "scheduler/fleet/fleet.hpp"
#include "service/loop/loop_policy.hpp"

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

  std::optional<LoopPolicy> loop;  ///< With one, clusters are consolidated.

  /// Gives a snapshot its prices and its catalog before a round, and adds any warnings. May be empty.
  std::function<void(const Settings&, Snapshot&, std::vector<std::string>&)> price;

  /// How long what has finished is kept. With none, jobs are kept for good, and rounds for 30 days.
  std::optional<Seconds> keep;
};

}  // namespace stowage::service

#pragma once

#include <span>

#include "service/engine/jobs.hpp"
#include "service/engine/loops.hpp"
#include "service/engine/proposals.hpp"

namespace stowage::service {

/// All that the service decides and remembers. It knows no HTTP, starts no thread and reads no clock.
///
/// A call that throws Refusal or InputError has changed nothing. After any other exception, roll the store
/// back and call `reload`.
class Engine {
 public:
  /// Throws StoreError.
  Engine(const std::optional<std::filesystem::path>& file, ServicePolicy given, Time now);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  void reload();

  /// Does what is due: expiry, retries, a batch and pruning.
  void tick(Time now);

  /// The clusters to make `upkeep_plans` for: none, or once an interval all that are reporting.
  std::vector<std::shared_ptr<const ClusterInput>> upkeep_due(Time now);

  /// Proposes such plans. While their cluster's loop is paused or has failed, they wait for an operator even
  /// with --auto-apply.
  void offer(std::span<const PlanRecord> plans, Time now);

  /// An agent's word on its work. Repeating it changes nothing.
  WorkRecord report_work(const std::string& cluster, Id id, const Outcome& outcome, Time now);

  const ServicePolicy policy;
  Store store;
  Clusters clusters;
  Jobs jobs;
  Proposals proposals;
  Loops loops;

 private:
  void prune(Time now);

  Time last_upkeep_;
  Time next_pruning_{};
};

}  // namespace stowage::service

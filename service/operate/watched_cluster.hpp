#pragma once

#include "live/snapshot/prometheus.hpp"
#include "service/agent/shared_cache.hpp"
#include "service/loop/replica_history.hpp"
#include "service/operate/operate.hpp"

namespace stowage::service {

/// The cluster as a loop plans for it: its objects from the cache, with prices, health and a forecast.
class WatchedCluster {
 public:
  /// The options and the cache must outlive it. Throws InputError for bad options.
  WatchedCluster(const OperateOptions& options, SharedCache& cache, Service::Log warn);

  /// Usage is measured again once an hour, and `history` then learns from it. Throws ApiError and InputError.
  Snapshot look(ClusterCache::Freshness freshness, ReplicaHistory& history);

  /// What `look` adds to the objects, for the snapshots of an apply.
  void enrich(Snapshot& snapshot) const;

  /// The options' own, and whether loads come from usage.
  const Settings& settings() const { return settings_; }

  /// Why the usage is too old to consolidate by. Empty when it is not.
  std::string doubt() const;

 private:
  void renew_forecast(Snapshot& snapshot, ReplicaHistory& history, std::vector<std::string>& warnings);
  Usage measure(const Snapshot& snapshot, std::vector<std::string>& warnings) const;

  const OperateOptions& options_;
  SharedCache& cache_;
  Service::Log warn_;
  Settings settings_;
  std::optional<PrometheusClient> prometheus_;
  Forecast forecast_;
  std::optional<std::chrono::steady_clock::time_point> measured_;
  std::chrono::steady_clock::time_point next_measuring_;
  std::string failure_;  ///< Of the last try to measure.
};

}  // namespace stowage::service

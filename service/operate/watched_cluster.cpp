#include "service/operate/watched_cluster.hpp"

#include <ctime>
#include <utility>

#include "formats/input/byte_stream.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/usage/windowed_reader.hpp"
#include "live/snapshot/metrics_api.hpp"
#include "statistics/forecast/forecast.hpp"
#include "statistics/forecast/look_back.hpp"

namespace stowage::service {

WatchedCluster::WatchedCluster(const OperateOptions& options, SharedCache& cache, Service::Log warn)
    : options_(options), cache_(cache), warn_(std::move(warn)), settings_(options.settings) {
  if (options.measured.prometheus)
    prometheus_.emplace(*options.measured.prometheus, options.prometheus_access);
}

/// Through a snapshot file in memory, so that it is the usage that `stowage snapshot` would give.
Usage WatchedCluster::measure(const Snapshot& snapshot, std::vector<std::string>& warnings) const {
  SnapshotDraft draft;
  MeasuredPods with_history;
  if (prometheus_) with_history = prometheus_->add_history(std::time(nullptr), snapshot.pods.size(), draft);
  if (options_.measured.metrics) add_samples(cache_.get()->client(), with_history, draft);
  warnings.insert(warnings.end(), draft.warnings().begin(), draft.warnings().end());
  const std::string bytes = std::move(draft).gzipped();
  Source source(open_memory(bytes), "the measured usage");
  Inventory inventory;
  read_dump(source, inventory);
  Usage usage = read_usage_within(UsageWindow{.history = look_back_of(snapshot, settings_.forecast)},
                                  snapshot, {}, options_.usage, warnings);
  add_other_resources(usage, std::move(inventory.usage).finish(warnings));
  return usage;
}

/// Duties must go on while Prometheus is down, so the last forecast then stays.
void WatchedCluster::renew_forecast(Snapshot& snapshot, ReplicaHistory& history,
                                    std::vector<std::string>& warnings) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_measuring_) return;
  Usage usage;
  try {
    usage = measure(snapshot, warnings);
  } catch (const ApiError& error) {
    warnings.push_back(failure_ = std::string("usage cannot be measured: ") + error.what());
    next_measuring_ = now + std::chrono::minutes(5);
    return;
  }
  history.learn_from(usage, snapshot);
  if (!usage.empty()) {
    for (std::string& warning : forecast_usage(snapshot, usage, settings_).warnings)
      warnings.push_back(std::move(warning));
  }
  forecast_ = std::move(snapshot.forecast);
  settings_.forecast.from_usage = options_.settings.forecast.from_usage || !forecast_.empty();
  measured_ = now;
  next_measuring_ = now + std::chrono::hours(1);
}

std::string WatchedCluster::doubt() const {
  return measured_ && std::chrono::steady_clock::now() - *measured_ < std::chrono::hours(3) ? "" : failure_;
}

Snapshot WatchedCluster::look(ClusterCache::Freshness freshness, ReplicaHistory& history) {
  LiveState state = cache_.get()->read(freshness);
  Snapshot& snapshot = state.snapshot;
  renew_forecast(snapshot, history, state.warnings);
  for (const std::string& warning : state.warnings) warn_(warning);
  enrich(snapshot);
  return std::move(snapshot);
}

void WatchedCluster::enrich(Snapshot& snapshot) const {
  snapshot.forecast = forecast_;
  std::vector<std::string> warnings;
  if (options_.describe_nodes) options_.describe_nodes(snapshot, warnings);
  for (const std::string& warning : warnings) warn_(warning);
  for (Pod& pod : snapshot.pods) {
    const std::string_view name = pod.name;
    pod.opted_out |= name == options_.own_pod || name.substr(name.find('/') + 1) == options_.own_pod;
  }
}

}  // namespace stowage::service

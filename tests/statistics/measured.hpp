#pragma once

#include <algorithm>
#include <functional>
#include <random>

#include "cluster/snapshot.hpp"
#include "cluster/usage.hpp"
#include "cluster/usage_span.hpp"

namespace stowage::testing {

/// A midnight.
inline constexpr Timestamp first_hour = 20'000 * seconds_per_day;

/// Millicores for each hour. A negative one is a gap.
inline Series hourly(std::string name, int hours, const std::function<double(int hour)>& amount) {
  Series series{{Subject::Kind::any, std::move(name)}, "cpu", {}, "usage.csv"};
  for (int hour = 0; hour < hours; ++hour) {
    if (const double used = amount(hour); used >= 0)
      series.samples.push_back({first_hour + hour * 3600, used});
  }
  return series;
}

inline Series steady(std::string name, int hours, double amount) {
  return hourly(std::move(name), hours, [amount](int /*hour*/) { return amount; });
}

/// From 0 to 1, and the same in every standard library.
inline double draw(std::mt19937& random) { return static_cast<double>(random()) / 4294967296.0; }

/// Nodes n0, n1... of `cores`, and on n0 pods p0, p1... that are their own workloads.
inline Snapshot machines(int nodes, Amount cores, int pods, Amount request) {
  Snapshot snapshot{.source = Snapshot::Source::csv};
  for (int i = 0; i < nodes; ++i) {
    snapshot.nodes.push_back({.name = "n" + std::to_string(i), .allocatable = {{"cpu", cores * 1000}}});
  }
  for (int i = 0; i < pods; ++i) {
    const std::string name = "p" + std::to_string(i);
    snapshot.pods.push_back({.name = name,
                             .node = "n0",
                             .workload = name,
                             .controller = Controller::other,
                             .requests = {{"cpu", request}}});
  }
  std::ranges::sort(snapshot.nodes, {}, &Node::name);
  std::ranges::sort(snapshot.pods, {}, &Pod::name);
  return snapshot;
}

/// A pod in the namespace "shop", on n0, that asks for a core. A ReplicaSet's has its hash as a label.
inline Pod owned(const std::string& name, const std::string& owner, Controller controller) {
  Pod pod{.name = "shop/" + name,
          .space = "shop",
          .node = "n0",
          .workload = "shop/" + owner,
          .controller = controller,
          .requests = {{"cpu", 1000}}};
  if (controller == Controller::replica_set)
    pod.labels["pod-template-hash"] = owner.substr(owner.rfind('-') + 1);
  return pod;
}

}  // namespace stowage::testing

#include "models/assumed_sizes.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "cluster/traits.hpp"
#include "statistics/forecast/lineage.hpp"

namespace stowage {
namespace {

using SizeVisitor = std::function<void(int pod, const AssumedSize&)>;

void for_each_assumed(const Snapshot& snapshot, std::span<const AssumedSize> sizes,
                      const SizeVisitor& visit) {
  std::map<std::string_view, const AssumedSize*> by_name;
  for (const AssumedSize& size : sizes) by_name[size.workload] = &size;
  const Lineage lineage(snapshot);
  for (int at = 0; at < std::ssize(snapshot.pods); ++at) {
    const Pod& pod = snapshot.pods[at];
    const auto node = snapshot.find_node(pod.node);
    auto size = by_name.find(pod.name);
    if (size == by_name.end()) size = by_name.find(lineage.families()[lineage.family_of(at)].name);
    if (size != by_name.end() && !pod.terminating() && !(node && snapshot.nodes[*node].is_virtual))
      visit(at, *size->second);
  }
}

void assume_size(Pod& pod, const AssumedSize& size) {
  for (const auto& [resource, amount] : size.requests) pod.requests[resource] = amount;
}

/// `grown` has the pods that ask for more of `resource` than they did.
void unseat_overgrown(Snapshot& snapshot, const Limits& limits, const std::string& resource,
                      std::vector<int> grown) {
  std::map<std::string, double> excess;
  for (const Node& node : snapshot.nodes) {
    excess[node.name] = -request_share(snapshot, limits, kind_of(resource)) *
                        static_cast<double>(amount_of(node.allocatable, resource));
  }
  for (const Pod& pod : snapshot.pods)
    excess[pod.node] += static_cast<double>(amount_of(pod.requests, resource));
  std::ranges::stable_sort(grown, std::greater(),
                           [&](int pod) { return amount_of(snapshot.pods[pod].requests, resource); });
  for (const int at : grown) {
    Pod& pod = snapshot.pods[at];
    if (pod.node.empty() || pod.node_bound || excess[pod.node] <= 0) continue;
    excess[pod.node] -= static_cast<double>(amount_of(pod.requests, resource));
    pod.node.clear();
    pod.ready = false;
  }
}

}  // namespace

Snapshot with_assumed_sizes(Snapshot snapshot, const Settings& settings) {
  if (settings.what_if.empty()) return snapshot;
  std::map<std::string, std::vector<int>> grown;
  std::set<std::string_view> found;
  for_each_assumed(snapshot, settings.what_if, [&](int at, const AssumedSize& size) {
    Pod& pod = snapshot.pods[at];
    for (const auto& [resource, amount] : size.requests) {
      if (amount > amount_of(pod.requests, resource)) grown[resource].push_back(at);
    }
    assume_size(pod, size);
    if (!found.insert(size.workload).second) return;
    for (Pod& daemon : snapshot.daemon_sets) {
      if (daemon.workload == size.workload) assume_size(daemon, size);
    }
  });
  for (const AssumedSize& size : settings.what_if) {
    if (!found.contains(size.workload)) {
      throw InputError({.field = "what_if"}, size.workload,
                       "has no pod in the snapshot; name a workload as in shop/Deployment/web");
    }
  }
  for (auto& [resource, pods] : grown) unseat_overgrown(snapshot, settings.limits, resource, std::move(pods));
  return snapshot;
}

std::string sizes_awaited_by(const Plan& plan, const Snapshot& snapshot) {
  if (!plan.settings || plan.settings->what_if.empty()) return "";
  std::set<std::string_view> awaited;
  std::string example;
  for_each_assumed(snapshot, plan.settings->what_if, [&](int at, const AssumedSize& size) {
    for (const auto& [resource, assumed] : size.requests) {
      const Amount live = amount_of(snapshot.pods[at].requests, resource);
      // A quantity such as 0.1Gi is no whole number of bytes, so sums may differ in their last digit.
      if (std::abs(live - assumed) <= assumed / 100'000) continue;
      awaited.insert(size.workload);
      if (!example.empty()) continue;
      example = fmt::format("{} requests {} of {}, and not {}", snapshot.pods[at].name,
                            describe_amount(resource, static_cast<double>(live)), resource,
                            describe_amount(resource, static_cast<double>(assumed)));
    }
  });
  if (awaited.empty()) return "";
  return fmt::format(
      "it is a what-if, and the sizes that it assumes are not live for {}: {}. Roll them out first, or plan "
      "again without them",
      counted(std::ssize(awaited), "workload"), example);
}

}  // namespace stowage

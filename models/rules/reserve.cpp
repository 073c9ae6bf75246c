#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "models/rules/capacity.hpp"
#include "models/rules/supply_rule.hpp"

namespace stowage {
namespace {

/// What the kept nodes must supply of one of cpu, memory, storage and GPUs: the total load at its peak plus
/// the reserve's share of it, or all that the cluster has when that is less. A node supplies what its own
/// load and its node-bound pods leave, and a fatal one nothing.
struct ReserveNeed : SupplyFloor {
  int column = 0;

  std::string complaint(const Problem& problem, double supplied) const {
    const std::string& resource = problem.sizes().columns()[column].name;
    return fmt::format("the kept nodes supply {} of {}, and the reserve needs {}",
                       describe_amount(resource, supplied), resource, describe_amount(resource, required));
  }
};

/// A Pending pod that could run nowhere is no demand.
bool is_demand(const Problem& problem, const PodFacts& pod) {
  const auto could_run = [&](NodeId node) {
    return !problem.is_new(node) && fits_alone(problem.sizes(), node, pod.kind);
  };
  return pod.needs_node &&
         (pod.home != no_node ||
          (pod.movable && std::ranges::any_of(problem.eligible_nodes(pod.kind), could_run)));
}

ReserveNeed need_for(const Problem& problem, int column) {
  const Sizes& sizes = problem.sizes();
  const int curve = sizes.columns()[column].curve;
  ReserveNeed need{{}, column};
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const bool usable = problem.node(node).grade != Grade::fatal;
    const double left =
        static_cast<double>(sizes.allocatable(node)[column]) - sizes.mean_background(node, column);
    need.supply.push_back(usable ? std::max(0.0, left) : 0);
  }
  // A node that takes no pods is no reserve, and nor is the control plane. They supply only what they host.
  const NodeSet open(problem.node_count(), [&](NodeId node) {
    return problem.node(node).takes_pods && !problem.snapshot().nodes[node].control_plane;
  });
  std::vector<double> hosted(problem.node_count());
  std::vector<double> demand(curve < 0 ? 1 : sizes.periods());
  for (PodId id = 0; id < problem.pod_count(); ++id) {
    const PodFacts& pod = problem.pod(id);
    if (problem.kind(pod.kind).node_bound && pod.home != no_node) {
      need.supply[pod.home] = std::max(0.0, need.supply[pod.home] - sizes.mean_load(pod.kind, column));
    }
    if (!is_demand(problem, pod)) continue;
    if (pod.home != no_node) hosted[pod.home] += sizes.mean_load(pod.kind, column);
    for (int period = 0; period < std::ssize(demand); ++period) {
      demand[period] += curve < 0 ? sizes.mean_load(pod.kind, column)
                                  : sizes.amount_at(sizes.load(pod.kind, curve), curve, period);
    }
  }
  for (NodeId node = problem.existing_count(); node < problem.node_count(); ++node) {
    for (const PodId pod : problem.new_node(node).daemons)
      need.supply[node] = std::max(0.0, need.supply[node] - sizes.mean_load(problem.pod(pod).kind, column));
  }
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (!open.contains(node)) need.supply[node] = std::min(need.supply[node], hosted[node]);
  }
  need.required =
      std::min(std::ranges::max(demand) * (1 + problem.settings().limits.reserve),
               std::accumulate(need.supply.begin(), need.supply.begin() + problem.existing_count(), 0.0));
  return need;
}

std::vector<ReserveNeed> reserve_needs(const Problem& problem) {
  std::vector<ReserveNeed> needs;
  if (problem.settings().limits.reserve <= 0) return needs;
  for (int column = 0; column < problem.sizes().width(); ++column) {
    if (problem.sizes().columns()[column].kind != ResourceKind::other)
      needs.push_back(need_for(problem, column));
  }
  return needs;
}

std::unique_ptr<Rule> make_reserve_rule(const Placement& start) {
  return make_supply_rule("reserve", start, reserve_needs(start.problem()));
}

}  // namespace

RuleType reserve_rule() {
  return {.name = "reserve",
          .make = make_reserve_rule,
          .bears_on = bears_on_no_pod,
          .supply_floors =
              [](const Placement& start) {
                const std::vector<ReserveNeed> needs = reserve_needs(start.problem());
                return std::vector<SupplyFloor>(needs.begin(), needs.end());
              },
          .remedy = "loosen that limit in the config"};
}

}  // namespace stowage

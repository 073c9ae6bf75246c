#include "models/provision/ceilings.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "cluster/capacity_type.hpp"
#include "cluster/new_nodes.hpp"
#include "models/provision/pool_limits.hpp"

namespace stowage {
namespace {

bool is_spot(const Node& node) { return capacity_type_of(node.labels) == CapacityType::spot; }

/// What a NodePool's limits count. Without the catalog's row it is a little too low.
double capacity_of(const Snapshot& snapshot, const Node& node, const std::string& resource) {
  if (resource == "nodes") return 1000;
  const InstanceType* type = find_type(snapshot, node.instance_type);
  const auto sold = static_cast<double>(type == nullptr ? 0 : amount_of(type->capacity, resource));
  const auto room = static_cast<double>(amount_of(node.allocatable, resource));
  return std::max(sold, resource == "cpu" ? 1000 * std::ceil(room / 1000) : room);
}

/// Old nodes are released last, so all of them count against a limit beside the new ones.
class PoolCeilings {
 public:
  PoolCeilings(const Problem& problem, std::string pool, std::vector<NodeId> nodes)
      : problem_(problem), pool_(std::move(pool)), nodes_(std::move(nodes)) {}

  void add_to(std::vector<SupplyCeiling>& ceilings) const {
    const auto one = [](const Node&) { return 1.0; };
    for (const PoolLimits* limits : limits_of(problem_.settings(), pool_)) {
      if (const auto most = limits->max_nodes)
        ceilings.push_back(of(*most, one, fmt::format("max_nodes is {}, old and new together", *most)));
      if (const auto most = limits->max_new_nodes) {
        const auto if_new = [](const Node& node) { return is_absent(node) ? 1.0 : 0.0; };
        ceilings.push_back(of(*most, if_new, fmt::format("max_new_nodes is {}", *most)));
      }
    }
    const NodePool* node_pool = find_node_pool(problem_.snapshot(), pool_);
    for (const auto& [resource, most] : node_pool == nullptr ? Resources{} : node_pool->limits) {
      const auto amount = static_cast<double>(most);
      ceilings.push_back(of(
          amount, [&](const Node& node) { return capacity_of(problem_.snapshot(), node, resource); },
          fmt::format("its NodePool limits {} to {}, old and new together", resource,
                      describe_amount(resource, amount))));
      // The catalog leaves out types that another of the same cpu beats, though they may use less of this.
      ceilings.back().binds_bound = resource == "cpu" || resource == "nodes";
    }
  }

 private:
  template <typename Use>
  SupplyCeiling of(double most, Use use, const std::string& words) const {
    SupplyCeiling ceiling{most, std::vector<double>(problem_.node_count()),
                          fmt::format("for {}, {}", pool_named(pool_), words)};
    double largest = 1;
    for (const NodeId node : nodes_) {
      const double amount = use(problem_.snapshot().nodes[node]);
      largest = std::max(largest, amount);
      if (problem_.is_new(node)) {
        ceiling.use[node] = amount;
      } else {
        ceiling.most -= amount;
      }
    }
    ceiling.most = std::max(ceiling.most, 0.0) / largest;
    for (double& amount : ceiling.use) amount /= largest;
    return ceiling;
  }

  const Problem& problem_;
  std::string pool_;
  std::vector<NodeId> nodes_;
};

/// spot cpu <= share · all cpu.
SupplyCeiling spot_ceiling(const Problem& problem) {
  const double share = problem.settings().provision.spot_share;
  SupplyCeiling ceiling{.limit =
                            fmt::format("spot nodes may have {:g}% of the kept nodes' cpu", 100 * share)};
  double largest = 1;
  for (const Node& node : problem.snapshot().nodes) {
    const double cpu = capacity_of(problem.snapshot(), node, "cpu");
    ceiling.use.push_back(cpu * ((is_spot(node) ? 1 : 0) - share));
    largest = std::max(largest, cpu);
    // A plan that buys no spot node may keep any share of them.
    if (is_spot(node) && !is_absent(node)) ceiling.binds_bound = false;
  }
  for (double& amount : ceiling.use) amount /= largest;
  return ceiling;
}

}  // namespace

double SupplyCeiling::excess(const Placement& placement) const {
  double total = 0;
  bool binds = false;
  for (const NodeId node : placement.kept_nodes()) {
    total += use[node];
    binds |= use[node] > 0 && placement.problem().is_new(node);
  }
  return binds && total > most + 1e-9 ? total - most : 0;
}

std::vector<SupplyCeiling> ceilings_of(const Problem& problem) {
  std::vector<SupplyCeiling> ceilings;
  if (!problem.has_new_nodes()) return ceilings;
  const std::vector<Node>& nodes = problem.snapshot().nodes;
  std::map<std::string, std::vector<NodeId>> pools;
  for (NodeId node = 0; node < problem.node_count(); ++node) pools[nodes[node].pool].push_back(node);
  for (auto& [pool, members] : pools) {
    if (problem.is_new(members.back())) PoolCeilings(problem, pool, std::move(members)).add_to(ceilings);
  }
  if (std::ranges::any_of(std::span(nodes).subspan(problem.existing_count()), is_spot))
    ceilings.push_back(spot_ceiling(problem));
  return ceilings;
}

}  // namespace stowage

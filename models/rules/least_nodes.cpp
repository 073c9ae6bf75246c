#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "models/rules/supply_rule.hpp"
#include "models/scopes.hpp"

namespace stowage {
namespace {

/// Nodes of which so many must be kept. Each supplies 1.
struct Quorum : SupplyFloor {
  std::string place;  ///< Such as " of pool general in zone a".

  std::string complaint(const Problem& /*problem*/, double kept) const {
    return fmt::format("least_nodes asks for {} of the nodes{}, and the plan keeps {}", required, place,
                       kept);
  }
};

std::vector<Quorum> quorums_of(const Problem& problem) {
  std::vector<Quorum> quorums;
  for (const LeastNodes& least : problem.settings().least_nodes) {
    std::map<std::string, std::vector<NodeId>> by_place;
    for (NodeId id = 0; id < problem.node_count(); ++id) {
      const Node& node = problem.snapshot().nodes[id];
      if (!problem.node(id).takes_pods || node.control_plane || !counts_towards(least, node)) continue;
      const auto named = [](const std::string& name) { return name.empty() ? "(none)" : name; };
      by_place[(least.pool.empty() ? "" : " of pool " + named(node.pool)) +
               (least.zone.empty() ? "" : " in zone " + named(node.zone))]
          .push_back(id);
    }
    for (const auto& [place, nodes] : by_place) {
      const auto existing = std::ranges::lower_bound(nodes, problem.existing_count()) - nodes.begin();
      Quorum quorum{{std::min<double>(least.nodes, static_cast<double>(existing)),
                     std::vector<double>(problem.node_count())},
                    place};
      for (const NodeId node : nodes) quorum.supply[node] = 1;
      quorums.push_back(std::move(quorum));
    }
  }
  return quorums;
}

std::unique_ptr<Rule> make_least_nodes_rule(const Placement& start) {
  return make_supply_rule("least-nodes", start, quorums_of(start.problem()));
}

}  // namespace

RuleType least_nodes_rule() {
  return {.name = "least-nodes",
          .make = make_least_nodes_rule,
          .bears_on = bears_on_no_pod,
          .supply_floors =
              [](const Placement& start) {
                const std::vector<Quorum> quorums = quorums_of(start.problem());
                return std::vector<SupplyFloor>(quorums.begin(), quorums.end());
              },
          .remedy = "loosen that limit in the config"};
}

}  // namespace stowage

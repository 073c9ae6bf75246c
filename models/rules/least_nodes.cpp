#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "models/rules/rule_type.hpp"
#include "models/scopes.hpp"

namespace stowage {
namespace {

/// Nodes of which so many must be kept. Each supplies 1.
struct Quorum : SupplyFloor {
  std::string place;  ///< Such as " of pool general in zone a".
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
      Quorum quorum{{std::min<double>(least.nodes, static_cast<double>(nodes.size())),
                     std::vector<double>(problem.node_count())},
                    place};
      for (const NodeId node : nodes) quorum.supply[node] = 1;
      quorums.push_back(std::move(quorum));
    }
  }
  return quorums;
}

class KeptQuorums final : public Cloned<KeptQuorums, Rule> {
 public:
  KeptQuorums(const Placement& start, std::vector<Quorum> quorums)
      : quorums_(std::make_shared<const std::vector<Quorum>>(std::move(quorums))), kept_(quorums_->size()) {
    for (const NodeId node : start.kept_nodes()) count_kept(start, node, 1);
  }

  std::string_view name() const override { return "least-nodes"; }
  bool concerns(ClassId /*kind*/) const override { return false; }
  bool admits(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override { return true; }
  std::string explain(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override {
    return "";
  }

  void count_kept(const Placement& /*placement*/, NodeId node, int change) override {
    for (std::size_t i = 0; i < kept_.size(); ++i) kept_[i] += change * (*quorums_)[i].supply[node];
  }

  bool settled(const Placement& /*placement*/) const override { return short_of() < 0; }

  std::optional<std::string> complaint(const Placement& /*placement*/) const override {
    const int at = short_of();
    if (at < 0) return std::nullopt;
    const Quorum& quorum = (*quorums_)[at];
    return fmt::format("least_nodes asks for {} of the nodes{}, and the plan keeps {}", quorum.required,
                       quorum.place, kept_[at]);
  }

 private:
  int short_of() const {
    for (int i = 0; i < std::ssize(kept_); ++i) {
      if (kept_[i] < (*quorums_)[i].required) return i;
    }
    return -1;
  }

  std::shared_ptr<const std::vector<Quorum>> quorums_;
  std::vector<double> kept_;
};

std::unique_ptr<Rule> make_least_nodes_rule(const Placement& start) {
  std::vector<Quorum> quorums = quorums_of(start.problem());
  return quorums.empty() ? nullptr : std::make_unique<KeptQuorums>(start, std::move(quorums));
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

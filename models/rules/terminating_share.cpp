#include <fmt/format.h>

#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// Whether the snapshot's Terminating pods that are still on the node hold too much of any resource.
bool clogged(const Placement& placement, NodeId node) {
  const Problem& problem = placement.problem();
  const Sizes& sizes = problem.sizes();
  for (int column = 0; column < sizes.width(); ++column) {
    double held = 0;
    for (const PodId pod : placement.pods_on(node)) {
      if (pod >= problem.pod_count() || !problem.kind_of(pod).terminating) continue;
      held += static_cast<double>(sizes.request(problem.pod(pod).kind)[column]);
    }
    const auto supply = static_cast<double>(sizes.allocatable(node)[column]);
    if (supply > 0 && held > problem.settings().limits.terminating_share * supply) return true;
  }
  return false;
}

/// A node that cannot be rid of its old pods is a poor place for new ones.
class TerminatingShare final : public Cloned<TerminatingShare, Rule> {
 public:
  explicit TerminatingShare(NodeSet clogged_at_start) : clogged_at_start_(std::move(clogged_at_start)) {}

  std::string_view name() const override { return "terminating-share"; }

  bool admits(const Placement& placement, PodId /*pod*/, NodeId node) const override {
    return !clogged_at_start_.contains(node) || !clogged(placement, node);
  }

  std::string explain(const Placement& placement, PodId /*pod*/, NodeId /*node*/) const override {
    return fmt::format("Terminating pods hold more than {:g}% of the node",
                       100 * placement.problem().settings().limits.terminating_share);
  }

 private:
  NodeSet clogged_at_start_;
};

std::unique_ptr<Rule> make_terminating_share_rule(const Placement& start) {
  NodeSet nodes(start.problem().node_count(), [&](NodeId node) { return clogged(start, node); });
  return nodes.members().empty() ? nullptr : std::make_unique<TerminatingShare>(std::move(nodes));
}

}  // namespace

RuleType terminating_share_rule() {
  return {.name = "terminating-share",
          .make = make_terminating_share_rule,
          .bears_on = bears_on_no_pod,
          .closes = [](const Rule& rule, const Placement& stage, NodeId node) {
            return !rule.admits(stage, no_pod, node);
          }};
}

}  // namespace stowage

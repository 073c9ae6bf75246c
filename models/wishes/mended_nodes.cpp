#include <algorithm>
#include <utility>

#include "models/rules/capacity.hpp"
#include "models/rules/eligibility.hpp"
#include "models/rules/rule_type.hpp"
#include "models/wishes/wishes.hpp"

namespace stowage {
namespace {

/// A wish for each pod that runs where its selectors, tolerations or volumes would not let it go, and for
/// each node that is over its limits or holds pods that may not share it.
class MendedNodes final : public Cloned<MendedNodes, Wishes> {
 public:
  explicit MendedNodes(const Placement& start) : nodes_(start.problem().node_count()) {
    const Problem& problem = start.problem();
    auto tables = std::make_shared<Tables>();
    for (const RuleType& type : rule_types()) {
      if (auto rule = type.mending_is_a_wish ? type.make(start) : nullptr)
        tables->rules.push_back(std::move(rule));
    }
    tables->misplaced.resize(problem.pod_and_ghost_count());
    for_each_placed(start, [&](PodId pod, NodeId node) {
      const PodFacts& facts = problem.pod(pod);
      if (!facts.needs_node || problem.eligible(facts.kind).contains(node)) return;
      tables->misplaced[pod] = misplacement(problem, facts.kind, node).has_value();
      total_ += tables->misplaced[pod] ? 1 : 0;
    });
    tables_ = std::move(tables);
    for (NodeId node = 0; node < problem.existing_count(); ++node) {
      nodes_[node].watched = broken(start, node);
      total_ += nodes_[node].watched ? 1 : 0;
      // Load that belongs to no pod can overfill a node on which no pod is ever counted.
      touch(node);
    }
  }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    unmet_ += misplaced(placement, pod, node) ? change : 0;
    touch(node);
  }

  void count_kept(const Placement& /*placement*/, NodeId node, int /*change*/) override { touch(node); }

  double total() const override { return total_; }

  double unmet(const Placement& placement) const override {
    for (const NodeId node : stale_) {
      const bool now = broken(placement, node);
      unmet_ += (now ? 1 : 0) - (nodes_[node].broken ? 1 : 0);
      nodes_[node] = {true, now};
    }
    stale_.clear();
    return unmet_;
  }

  double estimate(const Placement& placement, PodId pod, NodeId from, NodeId to) const override {
    const int gain = from == no_node ? 0
                                     : (misplaced(placement, pod, from) ? 1 : 0) +
                                           (nodes_[from].broken || nodes_[from].stale ? 1 : 0);
    return (misplaced(placement, pod, to) ? 1 : 0) - gain;
  }

 private:
  struct Tables {
    std::vector<std::unique_ptr<const Rule>> rules;
    std::vector<bool> misplaced;  ///< By pod, at its home.
  };

  struct Cached {
    bool watched = false;
    bool broken = false;
    bool stale = false;
  };

  bool misplaced(const Placement& placement, PodId pod, NodeId node) const {
    return tables_->misplaced[pod] && placement.problem().pod(pod).home == node;
  }

  bool broken(const Placement& placement, NodeId node) const {
    const auto breaks = [&](const auto& rule) { return rule->broken_on(placement, node); };
    return placement.kept(node) &&
           (overload(placement, node) > 0 || std::ranges::any_of(tables_->rules, breaks));
  }

  void touch(NodeId node) {
    if (nodes_[node].watched && !std::exchange(nodes_[node].stale, true)) stale_.push_back(node);
  }

  std::shared_ptr<const Tables> tables_;
  mutable std::vector<Cached> nodes_;
  mutable std::vector<NodeId> stale_;
  mutable int unmet_ = 0;
  int total_ = 0;
};

}  // namespace

std::unique_ptr<Wishes> wish_to_mend_nodes(const Placement& start) {
  return std::make_unique<MendedNodes>(start);
}

}  // namespace stowage

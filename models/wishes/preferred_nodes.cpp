#include <algorithm>
#include <map>
#include <tuple>

#include "models/node_filter.hpp"
#include "models/wishes/wishes.hpp"

namespace stowage {
namespace {

/// What a class makes of each node.
struct Taste {
  int wishes = 0;
  std::vector<float> unmet;  ///< By node.
};

/// Absent nodes are left out, so that a plan scores the same whichever others were on offer.
std::span<const NodeId> existing_and_eligible(const Problem& problem, ClassId kind) {
  const std::span<const NodeId> nodes = problem.eligible_nodes(kind);
  return {nodes.begin(), std::ranges::lower_bound(nodes, problem.existing_count())};
}

/// Preferred node affinity is one wish, met by the share of the best weight on offer that the node matches.
void add_preferences(const Problem& problem, ClassId kind, Taste& taste) {
  std::vector<int> weights;
  for (const Node& node : problem.snapshot().nodes) {
    int& weight = weights.emplace_back();
    for (const auto& wish : problem.kind(kind).constraints.preferred_nodes) {
      weight += wish.term.matches(node.name, node.labels) ? wish.weight : 0;
    }
  }
  int best = 0;
  for (const NodeId node : existing_and_eligible(problem, kind)) best = std::max(best, weights[node]);
  if (best == 0) return;
  ++taste.wishes;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    taste.unmet[node] += static_cast<float>(std::max(0, best - weights[node])) / static_cast<float>(best);
  }
}

/// Keeping off PreferNoSchedule taints is another, for a pod that could land on one.
void add_soft_taints(const Problem& problem, ClassId kind, Taste& taste) {
  const auto discouraged = [&](NodeId node) {
    return std::ranges::any_of(problem.snapshot().nodes[node].taints, [&](const Taint& taint) {
      return taint.effect == TaintEffect::prefer_no_schedule &&
             !tolerates(problem.kind(kind).constraints.tolerations, taint);
    });
  };
  if (std::ranges::none_of(existing_and_eligible(problem, kind), discouraged)) return;
  ++taste.wishes;
  for (NodeId node = 0; node < problem.node_count(); ++node)
    taste.unmet[node] += discouraged(node) ? 1.0F : 0.0F;
}

/// The wishes of movable pods about the node itself.
class PreferredNodes final : public Cloned<PreferredNodes, Wishes> {
 public:
  explicit PreferredNodes(const Problem& problem) {
    using Key = std::tuple<int, std::vector<PreferredNodeTerm>, std::vector<Toleration>>;
    std::map<Key, std::shared_ptr<const Taste>> known;
    std::vector<std::shared_ptr<const Taste>> tastes;
    for (ClassId id = 0; id < problem.class_count(); ++id) {
      const PodClass& kind = problem.kind(id);
      const auto [entry, fresh] =
          known.try_emplace({kind.eligible, kind.constraints.preferred_nodes, kind.constraints.tolerations});
      if (fresh) {
        Taste taste{0, std::vector<float>(problem.node_count())};
        add_preferences(problem, id, taste);
        add_soft_taints(problem, id, taste);
        if (taste.wishes > 0) entry->second = std::make_shared<const Taste>(std::move(taste));
      }
      tastes.push_back(entry->second);
      if (entry->second) total_ += entry->second->wishes * kind.pods;
    }
    tastes_ = std::make_shared<const std::vector<std::shared_ptr<const Taste>>>(std::move(tastes));
  }

  bool concerns(ClassId kind) const override { return (*tastes_)[kind] != nullptr; }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    unmet_ += change * unmet_on(placement, pod, node);
  }

  double total() const override { return total_; }
  double unmet(const Placement& /*placement*/) const override { return unmet_; }

  double estimate(const Placement& placement, PodId pod, NodeId from, NodeId to) const override {
    return unmet_on(placement, pod, to) - (from == no_node ? 0 : unmet_on(placement, pod, from));
  }

 private:
  double unmet_on(const Placement& placement, PodId pod, NodeId node) const {
    return (*tastes_)[placement.problem().pod(pod).kind]->unmet[node];
  }

  std::shared_ptr<const std::vector<std::shared_ptr<const Taste>>> tastes_;
  double total_ = 0;
  double unmet_ = 0;
};

}  // namespace

std::unique_ptr<Wishes> wish_for_preferred_nodes(const Placement& start) {
  return std::make_unique<PreferredNodes>(start.problem());
}

}  // namespace stowage

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "optimizer/policy.hpp"
#include "optimizer/task.hpp"

namespace stowage {

/// What a run of an earlier snapshot offers to a run of this one. Pods and nodes are matched by name.
class EarlierRun {
 public:
  /// Both must outlive this. Throws InputError when the run's steps are not those of its plans and roster.
  /// Its new nodes are matched with the model's absent ones, which `shortlist` describes.
  EarlierRun(const Run& run, const Model& model, std::span<const Provision> shortlist);

  /// Why its plans, mended, would not be as good as a new search's. None when they would.
  std::optional<std::string> why_stale(const PlanSummary& today, const Relaxation& relaxation) const;

  /// Tasks that imitate its cheapest plan, and a few that stand for the rest of its front.
  std::vector<Task> tasks(const PolicySpace& space, std::span<const Aim> aims, Work policy_work) const;

 private:
  std::vector<int> chosen_plans(std::span<const Aim> aims) const;
  std::size_t existing_then() const { return run_.roster.nodes.size() - run_.roster.new_nodes.size(); }
  bool prices_have_changed() const;
  bool blockers_have_changed() const;
  PlanSteps translated(const PlanSteps& steps) const;

  const Run& run_;
  const Model& model_;
  std::vector<NodeId> nodes_;  ///< By its node: ours, or `no_node`.
  std::vector<PodId> pods_;    ///< By its pod: ours if that is where it was, or `no_pod`.
};

}  // namespace stowage

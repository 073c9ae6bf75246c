#pragma once

#include <span>
#include <vector>

#include "cluster/run.hpp"
#include "cluster/steps.hpp"
#include "models/problem.hpp"

namespace stowage {

/// A step in a problem's ids.
using Step = BasicStep<std::int32_t>;

/// Where each pod is, with no rule and no counter: the lightest picture that steps can take effect on.
struct Positions {
  std::vector<NodeId> node_of;  ///< By pod.
  std::vector<bool> released;   ///< By node. Also set while it is absent.

  void lift(PodId pod) { node_of[pod] = no_node; }
  void evict(PodId pod) { lift(pod); }
  void detach(PodId pod) { lift(pod); }
  void put(PodId pod, NodeId node) { node_of[pod] = node; }
  void set_spare(NodeId node, bool spare) { released[node] = !spare; }
};

/// As in the snapshot.
Positions positions_of(const Problem& problem);

/// The plan's steps, laid out as for a `Plan`: the clean-up, each wave, and the release. `positions` are
/// those before the plan, and become those after it.
std::vector<std::vector<Step>> steps_of(const PlanSteps& plan, Positions& positions);
std::vector<std::vector<Step>> steps_of(const PlanSteps& plan, const Problem& problem);

/// Adds a step to the view of a plan, which must have the step's wave as its last.
void add_to(PlanSteps& plan, const Step& step);

}  // namespace stowage

#pragma once

#include <vector>

#include "cluster/run.hpp"
#include "planner/state.hpp"

namespace stowage {

/// A plan with its exact scores.
struct Outcome {
  PlanSteps steps;
  PlanSummary summary;  ///< Its id is not set.

  /// What it leaves undone: Pending pods at each priority from the highest down, and then movable pods on
  /// fatal nodes. Of two plans for one problem, the one that is less in lexical order does its duties better.
  std::vector<int> undone;

  double own_cost = 0;  ///< The sum of the program's own costs. It decides between plans that score alike.

  bool operator==(const Outcome&) const = default;
};

/// Sums taken in another order differ in their last bits, and that must not make one plan better than
/// another.
Objectives rounded(Objectives scores);

/// Scores the plan that ends as `end`. Of `done`, only the clean-up, the new nodes and the waves are read.
Outcome conclude(const Model& model, const Placement& end, PlanSteps done);

/// The plan that moves nothing and releases nothing.
Outcome do_nothing(const Model& model);

/// Where a plan ends.
Layout end_of(const Problem& problem, const PlanSteps& steps);

/// The peak load of a node's busiest of cpu, memory, storage and GPUs, over its allocatable.
double busiest_share(const Placement& placement, NodeId node);

/// Whether a node's busiest resource stays under the floor.
bool under_floor(const Placement& placement, NodeId node);

}  // namespace stowage

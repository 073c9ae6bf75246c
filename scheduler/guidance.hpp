#pragma once

#include <string>
#include <vector>

#include "cluster/run.hpp"
#include "models/problem.hpp"

namespace stowage {

/// What a chosen plan still asks of a snapshot.
struct Guidance {
  std::vector<bool> released;                       ///< By node.
  std::vector<std::vector<PlanSteps::Step>> waves;  ///< The moves that are still to be made.

  /// Pods that are to go to a node that the plan has yet to add. `waves` lacks those moves.
  std::vector<PodId> awaiting;
  bool lacks_nodes = false;  ///< Some of the plan's new nodes are not in the snapshot.
};

/// `plan` may be null. Warns of one that is stale, and throws InputError when it shares no node.
/// `original` is the problem's snapshot without any pods that are being created.
Guidance guidance_of(const Problem& problem, const Snapshot& original, const Plan* plan,
                     std::vector<std::string>& warnings);

/// Whether the plan is for other nodes altogether, so that `guidance_of` would throw.
bool shares_no_node(const Snapshot& snapshot, const Plan& plan);

/// The settings with each limit tightened to the plan's, where that is stricter. `plan` may be null.
Settings within_limits_of(const Plan* plan, Settings settings);

}  // namespace stowage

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
};

/// `plan` may be null. Warns of one that is stale, and throws InputError when it shares no node.
/// `original` is the problem's snapshot without any pods that are being created.
Guidance guidance_of(const Problem& problem, const Snapshot& original, const Plan* plan,
                     std::vector<std::string>& warnings);

/// The settings with each limit tightened to the plan's, where that is stricter. `plan` may be null.
Settings within_limits_of(const Plan* plan, Settings settings);

}  // namespace stowage

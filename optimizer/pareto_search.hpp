#pragma once

#include <vector>

#include "optimizer/archive.hpp"
#include "optimizer/policy.hpp"
#include "optimizer/task.hpp"

namespace stowage {

struct RoundSize {
  int batch = 8;  ///< That of a batch of policies.
  int rungs = 1;  ///< Multiplies the prices that are planned afresh. They share the same work.
};

/// One round of Pareto local search: tasks that each start from a plan of the front, and work on its
/// placement in some direction. A task's `work` is its share of the round. The longest come first.
std::vector<Task> local_round(const Archive& archive, const PolicySpace& space, std::uint64_t seed, int round,
                              RoundSize size = {});

}  // namespace stowage

#pragma once

#include <vector>

#include "optimizer/archive.hpp"
#include "optimizer/policy.hpp"
#include "optimizer/task.hpp"

namespace stowage {

inline constexpr Work one_policy = 1024;

struct RoundSize {
  int sets = 1;   ///< Multiplies all the tasks.
  int rungs = 1;  ///< Multiplies the prices of a sweep. They share the same work.
};

/// One round of Pareto local search: tasks that each start from a plan of the front, and work on its
/// placement in some direction. A task's `work` is in units of which a policy has `one_policy`. The longest
/// come first.
std::vector<Task> local_round(const Planner& planner, const Archive& archive, const PolicySpace& space,
                              std::uint64_t seed, int round, RoundSize size = {});

/// Only that round's work on the cheapest plan. It is empty when that plan is at the bound.
std::vector<Task> cheapening_round(const Planner& planner, const Archive& archive, const PolicySpace& space,
                                   std::uint64_t seed);

}  // namespace stowage

#pragma once

#include <vector>

#include "optimizer/archive.hpp"
#include "optimizer/job.hpp"
#include "optimizer/policy.hpp"

namespace stowage {

/// One round of Pareto local search: jobs that each start from a plan of the front, and work on its placement
/// in some direction. A job's `work` is its share of the round. The longest come first. `size` is that of a
/// batch of policies.
std::vector<Job> local_round(const Archive& archive, const PolicySpace& space, std::uint64_t seed, int round,
                             int size = 8);

}  // namespace stowage

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "cluster/job.hpp"

// Running several small jobs of a batch in the same pods. docs/fleet.md describes it.

namespace stowage {

/// Groups jobs into submissions, as positions in `jobs`. Those that opt in, and have equal parallelism and
/// placement needs, share one. The order follows each submission's first job.
std::vector<std::vector<std::size_t>> submissions_of(std::span<const Job> jobs, int most_merged);

/// The one job that runs those of a submission: each is a part, and so a container, of every replica. It has
/// the sum of their requests and the union of their artifacts and outputs, but no manifest yet.
Job merged(std::string name, std::span<const Job> jobs);

}  // namespace stowage

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "scheduler/fleet/fleet.hpp"

namespace stowage {

/// One job, or several merged, and what was decided.
struct Submission {
  Job job;
  std::vector<std::size_t> members;  ///< Positions in the file.
  Decision decision;
  bool blocked = false;
};

/// Takes one batch of the jobs, within `slots` if given, merges those that may be, and books each on the
/// fleet. Every job is in one submission.
std::vector<Submission> dispatch_batch(Fleet& fleet, const std::vector<Job>& jobs, std::optional<int> slots);

}  // namespace stowage

#pragma once

#include <span>
#include <string>
#include <vector>

#include "cluster/creation.hpp"
#include "cluster/settings.hpp"
#include "scheduler/place.hpp"

namespace stowage {

/// What jobs come to on one cluster. Each list is by job.
struct Admissions {
  std::vector<Creation> creations;  ///< With a name for each new replica, unless the job is refused.
  std::vector<JobResult> results;   ///< With nothing placed yet.
};

Admissions admit(const Snapshot& snapshot, const Settings& settings, std::span<const Job> jobs,
                 std::vector<std::string>& warnings);

}  // namespace stowage

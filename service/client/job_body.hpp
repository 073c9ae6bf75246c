#pragma once

#include <string>

#include "cluster/job.hpp"

namespace stowage {

/// What to post to the service so that it reads this job, which came from `file`: its manifest, or a listed
/// job's keys. Throws InputError for a job with no image, or one that would not read back the same.
std::string job_body(const Job& job, const std::string& file);

/// Tells a job from the others of its file, in at most 135 letters that a header may hold.
std::string job_identity(const Job& job);

}  // namespace stowage

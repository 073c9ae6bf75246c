#pragma once

#include <string>
#include <vector>

#include "apps/workflows/dispatch_batch.hpp"

// Where each job goes, and what each cluster scored, in the order of the jobs.

namespace stowage {

std::string dispatch_json(const std::vector<Job>& jobs, const std::vector<Submission>& submissions);

std::string dispatch_text(const std::vector<Job>& jobs, const std::vector<Submission>& submissions,
                          DispatchPolicy::Strategy strategy);

}  // namespace stowage

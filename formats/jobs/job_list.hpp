#pragma once

#include <string>
#include <vector>

#include "cluster/job.hpp"
#include "formats/document/field.hpp"

// The short list of jobs. Both functions append to `jobs`, and throw InputError.

namespace stowage {

/// A list of jobs, a map with such a list under "jobs", or one job.
void read_job_list(const JsonField& document, std::vector<Job>& jobs);

/// A table with one job a row.
void read_job_table(std::string text, const std::string& file, std::vector<Job>& jobs,
                    std::vector<std::string>& warnings);

}  // namespace stowage

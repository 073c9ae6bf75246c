#pragma once

#include <string>
#include <vector>

#include "cluster/job.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// Appends the jobs in a Kubernetes object or a list of them, and to `skipped` the "Kind name" of each object
/// that is no job. Throws InputError.
void read_workloads(Field value, std::vector<Job>& jobs, std::vector<std::string>& skipped);

}  // namespace stowage

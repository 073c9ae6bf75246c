#pragma once

#include <map>
#include <string>
#include <vector>

#include "cluster/job.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// What manifests hold beside jobs.
struct BesideJobs {
  std::vector<std::string> skipped;                 ///< As "Kind name".
  std::vector<std::string> not_installed;           ///< Workloads that are hooks, as "Kind name (its mark)".
  std::map<std::string, int> priorities;            ///< By PriorityClass.
  std::map<std::size_t, std::string> class_of_job;  ///< By the job's position.
};

/// Appends the jobs in a Kubernetes object or a list of them, and to `beside` the "Kind name" of each object
/// that is no job. Throws InputError.
void read_workloads(Field value, std::vector<Job>& jobs, BesideJobs& beside);

}  // namespace stowage

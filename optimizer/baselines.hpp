#pragma once

#include <span>
#include <vector>

#include "optimizer/job.hpp"

namespace stowage {

/// The greedy methods that a run is compared with: one like Karpenter, which comes first as it takes longest,
/// and one like cluster-autoscaler at several thresholds.
std::vector<Job> baseline_jobs();

/// Names their results: the first, the autoscaler at its usual threshold, and at its best one if that is
/// another.
std::vector<Baseline> baselines_from(std::span<const Job> jobs, std::span<const JobResult> results);

}  // namespace stowage

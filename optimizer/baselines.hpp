#pragma once

#include <span>
#include <vector>

#include "optimizer/task.hpp"

namespace stowage {

/// The greedy methods that a run is compared with: one like Karpenter, which comes first as it takes longest,
/// and one like cluster-autoscaler at several thresholds. Where nodes can be bought, Karpenter's order of
/// candidates matters much, so both are tried.
std::vector<Task> baseline_tasks(const Problem& problem);

/// Names their results: Karpenter's best, the autoscaler at its usual threshold, and at its best one if that
/// is another.
std::vector<Baseline> baselines_from(std::span<const Task> tasks, std::span<const TaskResult> results);

}  // namespace stowage

#pragma once

#include <optional>
#include <vector>

#include "models/refusal.hpp"
#include "planner/steps/step.hpp"

namespace stowage {

/// How many more pods one wave may move: of each workload, budget and quota, on each node, and in all.
class WaveAllowance {
 public:
  explicit WaveAllowance(const Problem& problem);

  /// Whether a departure of that kind is left for the pod, wherever it goes.
  bool has(StepKind departure, PodId pod) const {
    return !is_full() && workload_allows(pod) &&
           (departure == StepKind::detach ? spent_quota(pod) == nullptr : budget_allows(pod));
  }

  bool is_full() const { return limits_.moves > 0 && moves_ >= limits_.moves; }
  bool is_full(NodeId node) const { return !by_node_.empty() && by_node_[node] >= limits_.moves_per_node; }

  /// Of what the departure would be one too many. The reason goes on from the pod's name.
  std::optional<Refusal> refusal(const Step& departure) const;

  /// Counts a departure in (1) or out (-1).
  void count(const Step& departure, int change);

  bool workload_allows(PodId pod) const;
  bool budget_allows(PodId pod) const;

 private:
  const std::string* spent_quota(PodId pod) const;

  const Problem& problem_;
  WaveLimits limits_;
  std::vector<int> workloads_;
  std::vector<int> families_;
  std::vector<int> budgets_;
  QuotaAmounts quotas_;
  std::vector<int> by_node_;  ///< Moves so far. Empty where there is no limit.
  int moves_ = 0;
};

}  // namespace stowage

#pragma once

#include <algorithm>
#include <vector>

#include "models/problem.hpp"

namespace stowage {

/// How many more evictions one wave may take from each workload and each disruption budget.
class Quotas {
 public:
  explicit Quotas(const Problem& problem) : problem_(&problem) {
    for (const Workload& workload : problem.workloads()) workloads_.push_back(workload.per_wave());
    for (const Budget& budget : problem.snapshot().budgets) budgets_.push_back(budget.allowed);
  }

  /// These take a pod that is not held, which therefore has a workload and at most one budget.
  bool workload_allows(PodId pod) const { return workloads_[problem_->kind_of(pod).workload] > 0; }

  bool budget_allows(PodId pod) const {
    return std::ranges::all_of(problem_->kind_of(pod).budgets,
                               [&](int budget) { return budgets_[budget] > 0; });
  }

  void take(PodId pod) {
    --workloads_[problem_->kind_of(pod).workload];
    for (const int budget : problem_->kind_of(pod).budgets) --budgets_[budget];
  }

 private:
  const Problem* problem_;
  std::vector<int> workloads_;
  std::vector<int> budgets_;
};

}  // namespace stowage

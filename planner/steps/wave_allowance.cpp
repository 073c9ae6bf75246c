#include "planner/steps/wave_allowance.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stowage {

WaveAllowance::WaveAllowance(const Problem& problem)
    : problem_(problem),
      limits_(problem.settings().waves),
      quotas_(problem.snapshot().quota_room),
      by_node_(limits_.moves_per_node > 0 ? problem.node_count() : 0) {
  for (const Workload& workload : problem.workloads()) {
    workloads_.push_back(workload.per_wave());
    families_.push_back(workload.family_per_wave());
  }
  for (const Budget& budget : problem.snapshot().budgets) budgets_.push_back(budget.allowed);
}

/// A pod with no workload is held, and is refused for that.
bool WaveAllowance::workload_allows(PodId pod) const {
  const int workload = problem_.kind_of(pod).workload;
  return workload < 0 || (workloads_[workload] > 0 && families_[problem_.workloads()[workload].family] > 0);
}

bool WaveAllowance::budget_allows(PodId pod) const {
  return std::ranges::all_of(problem_.kind_of(pod).budgets, [&](int budget) { return budgets_[budget] > 0; });
}

const std::string* WaveAllowance::spent_quota(PodId pod) const {
  for (const auto& [quota, use] : problem_.snapshot().pods[pod].quota_use) {
    const auto room = quotas_.find(quota);
    if (room != quotas_.end() && use > room->second) return &quota;
  }
  return nullptr;
}

void WaveAllowance::count(const Step& departure, int change) {
  const PodClass& kind = problem_.kind_of(departure.pod);
  if (kind.workload >= 0) {
    workloads_[kind.workload] -= change;
    families_[problem_.workloads()[kind.workload].family] -= change;
  }
  moves_ += change;
  if (!by_node_.empty()) {
    by_node_[departure.from] += change;
    by_node_[departure.to] += change;
  }
  if (departure.kind == StepKind::stop) {
    for (const int budget : kind.budgets) budgets_[budget] -= change;
    return;
  }
  for (const auto& [quota, use] : problem_.snapshot().pods[departure.pod].quota_use) {
    if (const auto room = quotas_.find(quota); room != quotas_.end()) room->second -= change * use;
  }
}

std::optional<Refusal> WaveAllowance::refusal(const Step& departure) const {
  const auto too_many = [](const char* rule, const std::string& why) {
    return Refusal{rule, "is one too many: " + why};
  };
  const PodClass& kind = problem_.kind_of(departure.pod);
  if (!workload_allows(departure.pod)) {
    const Workload& workload = problem_.workloads()[kind.workload];
    const bool own = workloads_[kind.workload] <= 0;
    return too_many("replicas", fmt::format("a wave may evict {} of its workload's {} Ready replicas",
                                            own ? workload.per_wave() : workload.family_per_wave(),
                                            own ? workload.ready : workload.family_ready));
  }
  if (departure.kind == StepKind::detach) {
    if (const std::string* quota = spent_quota(departure.pod))
      return too_many("quota", fmt::format("the quota {} has no room for another second copy", *quota));
  } else if (!budget_allows(departure.pod)) {
    const Budget& budget = problem_.snapshot().budgets[kind.budgets.front()];
    return too_many("budget", fmt::format("budget {} allows {} at a time", budget.name, budget.allowed));
  }
  if (is_full()) return too_many("wave-size", fmt::format("waves.moves allows {} in a wave", limits_.moves));
  for (const NodeId node : {departure.from, departure.to}) {
    if (is_full(node)) {
      return too_many("wave-size", fmt::format("waves.moves_per_node allows {} to take part in {} in a wave",
                                               problem_.snapshot().nodes[node].name, limits_.moves_per_node));
    }
  }
  return std::nullopt;
}

}  // namespace stowage

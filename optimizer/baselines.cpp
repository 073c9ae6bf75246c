#include "optimizer/baselines.hpp"

#include <optional>

#include <fmt/format.h>

namespace stowage {
namespace {

constexpr double usual_threshold = 0.5;

}  // namespace

std::vector<Task> baseline_tasks(const Problem& problem) {
  std::vector<Task> tasks = {{.kind = Task::Kind::karpenter}};
  if (problem.has_new_nodes())
    tasks.push_back({.kind = Task::Kind::karpenter, .order = CandidateOrder::by_pods});
  for (const double threshold : {usual_threshold, 0.6, 0.7, 0.8, 0.9, 1.0}) {
    tasks.push_back({.kind = Task::Kind::autoscaler, .threshold = threshold});
  }
  return tasks;
}

std::vector<Baseline> baselines_from(std::span<const Task> tasks, std::span<const TaskResult> results) {
  const auto rank = [](const Baseline& each) {
    return std::pair(each.result.objectives[Objective::resource], each.result.moves);
  };
  std::vector<Baseline> baselines;
  std::optional<Baseline> best;
  bool is_whole = true;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    // One order alone might be the weaker, and would flatter the front.
    if (tasks[i].kind == Task::Kind::karpenter && results[i].plans.empty()) {
      is_whole = false;
      baselines.clear();
    }
    const bool greedy = tasks[i].kind == Task::Kind::karpenter || tasks[i].kind == Task::Kind::autoscaler;
    if (!greedy || results[i].plans.empty()) continue;
    const PlanSummary& result = results[i].plans.front().summary;
    if (tasks[i].kind == Task::Kind::karpenter) {
      const Baseline baseline{"Karpenter-like", result};
      if (is_whole && (baselines.empty() || rank(baseline) < rank(baselines.front()))) baselines = {baseline};
      continue;
    }
    const Baseline baseline{fmt::format("autoscaler-like, {:.0f}%", 100 * tasks[i].threshold), result};
    if (tasks[i].threshold == usual_threshold) baselines.push_back(baseline);
    if (!best || rank(baseline) < rank(*best)) best = baseline;
  }
  if (best && (baselines.empty() || baselines.back() != *best)) baselines.push_back(*best);
  return baselines;
}

}  // namespace stowage

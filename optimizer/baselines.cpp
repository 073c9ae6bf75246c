#include "optimizer/baselines.hpp"

#include <algorithm>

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
  std::vector<Baseline> karpenters;
  std::vector<Baseline> autoscalers;
  std::vector<Baseline> baselines;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (results[i].plans.empty()) continue;
    const PlanSummary& result = results[i].plans.front().summary;
    if (tasks[i].kind == Task::Kind::karpenter) karpenters.push_back({"Karpenter-like", result});
    if (tasks[i].kind != Task::Kind::autoscaler) continue;
    autoscalers.push_back({fmt::format("autoscaler-like, {:.0f}%", 100 * tasks[i].threshold), result});
    if (tasks[i].threshold == usual_threshold) baselines.push_back(autoscalers.back());
  }
  const auto best_of = [](const std::vector<Baseline>& all) {
    return std::ranges::min(all, {}, [](const Baseline& each) {
      return std::pair(each.result.objectives[Objective::resource], each.result.moves);
    });
  };
  if (!autoscalers.empty() && (baselines.empty() || baselines.back() != best_of(autoscalers)))
    baselines.push_back(best_of(autoscalers));
  // One order alone might be the weaker, and would flatter the front.
  if (!karpenters.empty() &&
      std::ssize(karpenters) == std::ranges::count(tasks, Task::Kind::karpenter, &Task::kind))
    baselines.insert(baselines.begin(), best_of(karpenters));
  return baselines;
}

}  // namespace stowage

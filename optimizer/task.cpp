#include "optimizer/task.hpp"

#include <algorithm>

#include "optimizer/archive.hpp"
#include "planner/greedy.hpp"
#include "planner/replay.hpp"
#include "planner/waves/rematch.hpp"
#include "planner/waves/sequencer.hpp"

namespace stowage {
namespace {

/// The scores of an end state if each pod goes straight there. Ordering can only add to its moves and loss.
PlanSummary at_best(const Model& model, const Placement& end, const Layout& rematched) {
  const Problem& problem = model.problem();
  PlanSummary summary{.objectives = model.score(end)};
  summary.objectives[Objective::loss] = 0;
  for (const PodId pod : problem.movable()) {
    const NodeId home = problem.pod(pod).home;
    if (home == no_node || rematched.node_of[pod] == home) continue;
    ++summary.moves;
    summary.objectives[Objective::loss] += problem.loss(pod, home, rematched.node_of[pod]);
  }
  if (std::ranges::any_of(end.kept_nodes(), [&](NodeId node) { return problem.is_new(node); }))
    summary.purchase.emplace();
  summary.objectives = rounded(summary.objectives);
  return summary;
}

/// Makes plans of a task's end states.
class Finisher {
 public:
  Finisher(const Model& model, const Task& task) : model_(model), task_(task) {}

  /// Whether it became a plan.
  bool order(Layout layout) {
    const Clock::time_point start = Clock::now();
    const std::size_t before = result.plans.size();
    if (const auto outcome = sequence(model_, std::move(layout))) verify_into(result, model_, outcome->steps);
    result.wrap_up_seconds =
        std::max(result.wrap_up_seconds, std::chrono::duration<double>(Clock::now() - start).count());
    return result.plans.size() > before;
  }

  void operator()(const State& end, double budget) {
    Layout layout = end.layout();
    if (!task_.front.empty()) {
      rematch(model_.problem(), layout);
      const PlanSummary hope = at_best(model_, end.placement(), layout);
      // Between plans that score alike, waves and the program's own costs decide.
      const auto beats = [&](const PlanSummary& plan) { return covers(plan, hope) && !covers(hope, plan); };
      if (std::ranges::any_of(task_.front, beats))
        return result.readings.push_back({budget, hope.objectives});
    }
    if (!order(std::move(layout))) return result.readings.push_back({.budget = budget, .failed = true});
    result.readings.push_back({budget, result.plans.back().summary.objectives, result.plans.back().undone});
  }

  TaskResult result{.started = true};

 private:
  const Model& model_;
  const Task& task_;
};

}  // namespace

void verify_into(TaskResult& result, const Model& model, const PlanSteps& steps) {
  auto [violation, outcome] = replay(model, steps);
  if (violation) result.rejected.push_back(violation->message);
  if (outcome) result.plans.push_back(std::move(*outcome));
}

TaskResult run_task(const Planner& planner, const Task& task, const Effort& limit) {
  Effort effort{task.work, limit.deadline, limit.stop};
  if (task.seconds > 0) {
    const auto own = Clock::now() +
                     std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(task.seconds));
    effort.deadline = std::min(own, limit.deadline.value_or(own));
  }
  const Model& model = planner.model();
  Finisher finish(model, task);
  const auto from = [&] {
    return task.parent == PlanSteps{} ? planner.start() : end_of(model.problem(), task.parent);
  };
  switch (task.kind) {
    case Task::Kind::plan:
      planner.sweep(from(), task.aim, task.sweep.empty() ? std::span(&task.aim.budget, 1) : task.sweep,
                    task.seed, effort, std::ref(finish));
      break;
    case Task::Kind::undercut:
      planner.undercut(from(), task.aim, task.seed, effort, std::ref(finish));
      break;
    case Task::Kind::refine:
      planner.refine(from(), task.aim, task.seed, effort, std::ref(finish));
      break;
    case Task::Kind::walk:
      planner.walk(from(), task.aim, task.resolution, task.seed, effort, std::ref(finish));
      break;
    case Task::Kind::imitate:
      planner.imitate(task.parent, task.aim, task.seed, effort, std::ref(finish));
      break;
    case Task::Kind::karpenter:
      if (auto end = consolidate_like_karpenter(model, planner.start(), effort, task.order))
        finish.order(planner.secured(std::move(*end), limit));
      break;
    case Task::Kind::autoscaler:
      if (auto end = scale_down_like_autoscaler(model, planner.start(), task.threshold, effort))
        finish.order(planner.secured(std::move(*end), limit));
      break;
  }
  return std::move(finish.result);
}

}  // namespace stowage

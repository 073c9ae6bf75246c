#include "optimizer/task.hpp"

#include "planner/greedy.hpp"
#include "planner/replay.hpp"
#include "planner/waves/sequencer.hpp"

namespace stowage {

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
  TaskResult result{.started = true};
  const auto wrap_up = [&](Layout layout) {
    const Clock::time_point start = Clock::now();
    if (const auto outcome = sequence(planner.model(), std::move(layout)))
      verify_into(result, planner.model(), outcome->steps);
    result.wrap_up_seconds =
        std::max(result.wrap_up_seconds, std::chrono::duration<double>(Clock::now() - start).count());
  };
  switch (task.kind) {
    case Task::Kind::plan:
      wrap_up(planner.plan(task.aim, task.seed, effort));
      break;
    case Task::Kind::refine:
      wrap_up(planner.refine(task.parent, task.aim, task.seed, effort));
      break;
    case Task::Kind::walk:
      planner.walk(task.parent, task.aim, task.resolution, task.seed, effort, wrap_up);
      break;
    case Task::Kind::karpenter:
      if (auto end = consolidate_like_karpenter(planner.model(), planner.start(), effort))
        wrap_up(planner.secured(std::move(*end), limit));
      break;
    case Task::Kind::autoscaler:
      if (auto end = scale_down_like_autoscaler(planner.model(), planner.start(), task.threshold, effort))
        wrap_up(planner.secured(std::move(*end), limit));
      break;
  }
  return result;
}

}  // namespace stowage

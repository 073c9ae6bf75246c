#include "optimizer/job.hpp"

#include "planner/greedy.hpp"
#include "planner/replay.hpp"
#include "planner/waves/sequencer.hpp"

namespace stowage {

void verify_into(JobResult& result, const Model& model, const PlanSteps& steps) {
  Replay replay(model);
  if (const auto violation = replay.whole(steps)) {
    result.rejected.push_back(violation->message);
  } else {
    result.plans.push_back(replay.outcome());
  }
}

JobResult run_job(const Planner& planner, const Job& job, const Effort& limit) {
  Effort effort{job.work, limit.deadline, limit.stop};
  if (job.seconds > 0) {
    const auto own = Clock::now() +
                     std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(job.seconds));
    effort.deadline = std::min(own, limit.deadline.value_or(own));
  }
  JobResult result{.started = true};
  const auto wrap_up = [&](Layout layout) {
    const Clock::time_point start = Clock::now();
    if (const auto outcome = sequence(planner.model(), std::move(layout)))
      verify_into(result, planner.model(), outcome->steps);
    result.wrap_up_seconds =
        std::max(result.wrap_up_seconds, std::chrono::duration<double>(Clock::now() - start).count());
  };
  switch (job.kind) {
    case Job::Kind::plan:
      wrap_up(planner.plan(job.aim, job.seed, effort));
      break;
    case Job::Kind::refine:
      wrap_up(planner.refine(job.parent, job.aim, job.seed, effort));
      break;
    case Job::Kind::walk:
      planner.walk(job.parent, job.aim, job.resolution, job.seed, effort, wrap_up);
      break;
    case Job::Kind::karpenter:
      if (auto end = consolidate_like_karpenter(planner.model(), planner.start(), effort))
        wrap_up(std::move(*end));
      break;
    case Job::Kind::autoscaler:
      if (auto end = scale_down_like_autoscaler(planner.model(), planner.start(), job.threshold, effort))
        wrap_up(std::move(*end));
      break;
  }
  return result;
}

}  // namespace stowage

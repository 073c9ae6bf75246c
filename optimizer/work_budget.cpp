#include "optimizer/work_budget.hpp"

namespace stowage {
namespace {

bool is_large(const Problem& problem) { return problem.pod_count() > 20'000; }

/// The cheapest plan, and then whole batches.
int default_evaluations(const Problem& problem, int evaluations_before) {
  if (evaluations_before > 0)
    return 1 + std::clamp(evaluations_before / 4 / WorkBudget::batch, 1, 3) * WorkBudget::batch;
  return is_large(problem) ? 41 : 97;
}

/// Tiny clusters get thousands of trials a pod, and small ones hundreds. Large ones get a fixed amount, and
/// enough to look at each pod.
Work work_for_a_policy(const Problem& problem) {
  const auto pods = static_cast<double>(problem.movable().size() + 1);
  const double work = std::min({3000 * pods, 2e4 + 240 * pods, 6.5e5 + 40 * pods});
  // Playing losses through takes much of the work.
  const double care = problem.settings().survive == Survive::none ? 1 : 3;
  return static_cast<Work>(std::min(work * care * problem.settings().search.effort, 1e15));
}

}  // namespace

WorkBudget::WorkBudget(const Problem& problem, int evaluations_before)
    : focused(problem.settings().search.focus != Objectives{}),
      short_run(evaluations_before > 0 && problem.settings().search.evaluations == 0),
      buys(problem.has_new_nodes()),
      large(is_large(problem)),
      survives(problem.settings().survive != Survive::none),
      may_stall(problem.settings().search.evaluations == 0),
      evaluations(may_stall ? default_evaluations(problem, evaluations_before)
                            : problem.settings().search.evaluations),
      policy_work(work_for_a_policy(problem)),
      most_work(static_cast<Work>(problem.movable().size() + 1) *
                static_cast<Work>(problem.movable().size() + 1) * 500) {}

int WorkBudget::batch_size() const {
  return batch * std::clamp(evaluations / (16 * batch), large || short_run ? 1 : 2, 32);
}

int WorkBudget::closing_rounds() const {
  if (focused) return 3;
  // Few sets of nodes survive a loss, and it takes more tries to find a cheap one.
  return large ? 1 : (survives ? 4 : 2);
}

}  // namespace stowage

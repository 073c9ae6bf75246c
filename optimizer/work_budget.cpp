#include "optimizer/work_budget.hpp"

namespace stowage {
namespace {

bool is_large(const Problem& problem) { return problem.pod_count() > 20'000; }

int default_evaluations(const Problem& problem) { return is_large(problem) ? 40 : 64; }

/// Small clusters get thousands of trials a pod. Large ones get a fixed amount, and enough to look at each
/// pod.
Work work_for_a_policy(const Problem& problem) {
  const auto pods = static_cast<double>(problem.movable().size() + 1);
  const double work = std::min(3000 * pods, 7e6 + 60 * pods);
  return static_cast<Work>(std::min(work * problem.settings().search.effort, 1e15));
}

}  // namespace

WorkBudget::WorkBudget(const Problem& problem)
    : focused(problem.settings().search.focus != Objectives{}),
      large(is_large(problem)),
      evaluations(problem.settings().search.evaluations > 0 ? problem.settings().search.evaluations
                                                            : default_evaluations(problem)),
      policy_work(work_for_a_policy(problem)),
      most_work(static_cast<Work>(problem.movable().size() + 1) *
                static_cast<Work>(problem.movable().size() + 1) * 500) {}

/// A focus is best served by one long cooling, in the last round.
double WorkBudget::round_work(int left) const {
  const double with_focus = left > 1 ? 0.1 : 1.8;
  return static_cast<double>(policy_work) * evaluations * (focused ? with_focus : 0.25);
}

}  // namespace stowage

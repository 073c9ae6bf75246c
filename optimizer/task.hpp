#pragma once

#include <string>
#include <vector>

#include "planner/greedy.hpp"
#include "planner/planner.hpp"

namespace stowage {

/// One piece of exact work. It is plain data, so that any thread or process can do it.
struct Task {
  enum class Kind { plan, undercut, refine, walk, imitate, karpenter, autoscaler };

  Kind kind = Kind::plan;
  Aim aim;
  PlanSteps parent;       ///< Where it starts, or what it imitates. With no step, the planner's own start.
  Objectives resolution;  ///< For `walk`.
  std::uint64_t seed = 0;
  Work work = 0;
  double seconds = 0;    ///< The most time that its search may take. 0 for no limit.
  double threshold = 0;  ///< For `autoscaler`.

  CandidateOrder order = CandidateOrder::by_price;  ///< For `karpenter`.

  std::vector<double> sweep;       ///< For `plan`: budgets to go through, in place of the aim's own.
  std::vector<PlanSummary> front;  ///< An end state that one of these dominates is not ordered.
};

struct TaskResult {
  /// What a search came to under the task's aim, whether or not that became a plan.
  struct Reading {
    double budget = 0;
    Objectives scores;
    std::vector<int> undone;  ///< As in `Outcome`. Empty if it was not ordered, as it then does its duties.
    bool failed = false;      ///< It could not be ordered.
  };

  bool started = false;
  std::vector<Outcome> plans;         ///< Verified.
  std::vector<std::string> rejected;  ///< What the verifier said of each plan that it refused.
  double wrap_up_seconds = 0;         ///< The longest that ordering and verifying one plan took.
  std::vector<Reading> readings;
};

/// The search ends by `limit`'s deadline at the latest, or at its stop. Its work is not read.
TaskResult run_task(const Planner& planner, const Task& task, const Effort& limit);

/// Adds a plan to the result if the verifier passes it, with the verifier's own scores.
void verify_into(TaskResult& result, const Model& model, const PlanSteps& steps);

}  // namespace stowage

#pragma once

#include <algorithm>

#include "models/problem.hpp"
#include "planner/effort.hpp"

namespace stowage {

/// How much a run does when time is no limit. It follows from the problem and the settings alone.
struct WorkBudget {
  explicit WorkBudget(const Problem& problem);

  /// Tasks in a batch: `batch`, or a multiple of it in a long run. It does not depend on the workers, so that
  /// neither does the result.
  static constexpr int batch = 8;
  int batch_size() const { return batch * std::clamp(evaluations / (16 * batch), 1, 32); }

  /// Of local search.
  int rounds() const { return focused ? 3 : 8; }

  /// For all the tasks of a round, when so many rounds are left.
  double round_work(int left) const;

  bool focused;  ///< The settings have a focus.
  bool large;
  int evaluations;   ///< That the run should come to.
  Work policy_work;  ///< For one policy.
  Work most_work;    ///< More is of no use to any task.
};

}  // namespace stowage

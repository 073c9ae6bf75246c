#pragma once

#include <algorithm>

#include "models/problem.hpp"
#include "planner/effort.hpp"

namespace stowage {

/// How much a run does when time is no limit. It follows from the problem and the settings alone.
struct WorkBudget {
  /// A search that follows one of so many evaluations has that front to build on, and is shorter.
  explicit WorkBudget(const Problem& problem, int evaluations_before = 0);

  /// Tasks in a batch: `batch`, or a multiple of it in a long run. It does not depend on the workers, so that
  /// neither does the result.
  static constexpr int batch = 8;
  int batch_size() const;

  /// How many times over a round of local search has each of its tasks. It too grows in a long run.
  int sets() const { return std::max(batch_size() / (2 * batch), 1); }

  /// The rounds of local search that follow the last policy.
  int closing_rounds() const;

  bool focused;    ///< The settings have a focus.
  bool short_run;  ///< It follows another, and the settings leave the evaluations open.
  bool buys;
  bool large;
  bool survives;
  bool may_stall;    ///< The settings leave the evaluations open, so the run ends when it gains no more.
  int evaluations;   ///< That the run should come to.
  Work policy_work;  ///< For one policy.
  Work most_work;    ///< More is of no use to any task.
};

}  // namespace stowage

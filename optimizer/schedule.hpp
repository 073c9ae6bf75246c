#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "optimizer/history.hpp"
#include "optimizer/task.hpp"
#include "optimizer/work_budget.hpp"

namespace stowage {

/// Paces the stages of the search. Without a deadline they follow the budget. With one, they also get shares
/// of the time; and unless the settings fix the evaluations, they go on until their time is used.
class Schedule {
 public:
  Schedule(const Problem& problem, const WorkBudget& budget, std::optional<Clock::time_point> deadline,
           int workers);

  const WorkBudget& budget() const { return budget_; }

  /// Time to spare is better spent on more prices than on longer searches of each, unless ordering a plan is
  /// dear.
  int rung_factor() const { return fills_time_ && !budget_.large ? 2 : 1; }

  /// Whether the search goes on until its time is used.
  bool fills_time() const { return fills_time_; }

  /// How many policies to evaluate next. 0 ends that stage.
  int policies_next(Batches history) const;

  /// Sets the work and the time of the search for the cheapest plan, which goes first.
  void pace_cheapest(Task& task) const;

  /// Sets the work and the time of the greedy baselines. One that runs out is not reported.
  void pace_baselines(std::span<Task> tasks) const;

  /// Sets the work and the time of tasks that evaluate policies.
  void pace_policies(std::span<Task> tasks, int evaluated) const;

  /// Whether there is to be another round of local search after the policies, when there have been so many
  /// in all and so many in vain.
  bool another_round(int rounds, int rounds_in_vain) const;

  /// Sets the work and the time of a round's tasks, whose `work` comes in as `local_round` gives it. `rounds`
  /// have followed the last policy, or it is none while there are policies to come.
  void pace_round(std::span<Task> tasks, std::optional<int> rounds) const;

  /// Notes how long a plan takes to order and verify, so that time is left for it.
  void note(const TaskResult& result) {
    wrap_up_seconds_ = std::max(wrap_up_seconds_, result.wrap_up_seconds);
  }

  double wrap_up_seconds() const { return wrap_up_seconds_; }

  /// Leaves so much of the time before the deadline for what follows the search.
  void keep_back(double seconds);

  /// When searches must end for their plans to be ready by the deadline.
  std::optional<Clock::time_point> last_call() const;
  bool out_of_time() const;

  /// When the whole run must end.
  std::optional<Clock::time_point> end() const { return end_; }

  double share_done(int evaluated, int rounds) const;

 private:
  double seconds_until(double share) const;
  double policy_share() const { return budget_.focused ? 0.2 : 0.6; }
  int closing_rounds() const { return fills_time_ && !budget_.focused ? 4 : budget_.closing_rounds(); }

  Clock::time_point start_ = Clock::now();
  std::optional<Clock::time_point> end_;       ///< Of the whole run.
  std::optional<Clock::time_point> deadline_;  ///< Of its search.
  int workers_;
  bool fills_time_;
  WorkBudget budget_;
  double wrap_up_seconds_ = 0;
};

}  // namespace stowage

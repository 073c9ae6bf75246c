#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "optimizer/task.hpp"

namespace stowage {

/// Shares a run's work, or its time, among the stages of the search.
///
/// Without a deadline everything is a count, fixed by the problem and the settings. With one, the stages also
/// get shares of the time; and unless the settings fix the evaluations, they go on until their time is used.
class Schedule {
 public:
  Schedule(const Problem& problem, std::optional<Clock::time_point> deadline, int workers);

  /// Tasks in a batch: `batch`, or a multiple of it in a long run. It does not depend on the workers, so that
  /// neither does the result.
  static constexpr int batch = 8;
  int batch_size() const { return batch * std::clamp(planned_evaluations_ / (16 * batch), 1, 32); }

  /// Time to spare is better spent on more prices than on longer searches of each, unless ordering a plan is
  /// dear.
  int rung_factor() const { return fills_time_ && !large_ ? 2 : 1; }

  /// For one policy.
  Work policy_work() const { return policy_work_; }

  /// The evaluations that the run should come to.
  int planned_evaluations() const { return planned_evaluations_; }

  /// How many policies to evaluate next, at most `wanted`. 0 ends that stage.
  int policies_next(int evaluated, int wanted) const;

  /// Sets the work and the time of the greedy baselines. One that runs out is not reported.
  void pace_baselines(std::span<Task> tasks) const;

  /// Sets the time of tasks that evaluate policies.
  void pace_policies(std::span<Task> tasks, int evaluated) const;

  /// Whether there is to be another round of local search, after so many in all and so many in vain.
  bool another_round(int rounds, int rounds_in_vain) const;

  /// Sets the work and the time of a round's tasks. Their `work` comes in as their shares of the round.
  void pace_round(std::span<Task> tasks, int rounds) const;

  /// Notes how long a plan takes to order and verify, so that time is left for it.
  void note(const TaskResult& result) {
    wrap_up_seconds_ = std::max(wrap_up_seconds_, result.wrap_up_seconds);
  }

  /// When searches must end for their plans to be ready by the deadline.
  std::optional<Clock::time_point> last_call() const;
  bool out_of_time() const;

  /// Whether the deadline came before the counts were reached, or before the last stage of a run that fills
  /// its time.
  bool cut_short(int evaluated, int rounds) const {
    return fills_time_ ? rounds == 0 : evaluated < planned_evaluations_ || rounds < planned_rounds();
  }

  double share_done(int evaluated, int rounds) const;

 private:
  double seconds_until(double share) const;
  double policy_share() const { return focused_ ? 0.2 : 0.35; }
  int planned_rounds() const { return focused_ ? 3 : 8; }

  Clock::time_point start_ = Clock::now();
  std::optional<Clock::time_point> deadline_;
  int workers_;
  bool fills_time_;
  bool focused_;
  bool large_;
  int planned_evaluations_;
  Work policy_work_;
  Work most_work_;
  double wrap_up_seconds_ = 0;
};

}  // namespace stowage

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/state.hpp"
#include "planner/steps/step.hpp"

namespace stowage {

/// Applies steps to a state under the rules. Whatever orders, verifies or looks ahead to a plan goes through
/// it.
class Interpreter {
 public:
  struct Mark {
    State::Mark state = 0;
    std::size_t stops = 0;
  };

  /// The state must outlive it, and have every node spare that is yet to be released.
  explicit Interpreter(State& state);

  /// Whether the step may be taken now. It is quicker than `refusal` when a rule refuses a start.
  bool allows(const Step& step) const { return !check(step, false); }
  std::optional<Refusal> refusal(const Step& step) const { return check(step, true); }

  /// Whether this wave has yet to use up the share of the pod's workload, and its budget.
  bool can_spare(PodId pod) const { return workload_allows(pod) && budget_allows(pod); }

  /// These check nothing.
  void apply(const Step& step);
  void apply(std::span<const Step> steps);

  /// The stopped pods go, which frees their room, and their workloads and budgets can spare as many again.
  void end_wave();

  /// Why a plan may not end here.
  std::optional<Refusal> refusal_to_end() const;

  /// Within one wave.
  Mark mark() const { return {state_.mark(), stops_.size()}; }
  void revert(Mark mark);

 private:
  std::optional<Refusal> check(const Step& step, bool explained) const;
  std::optional<Refusal> check_clear(const Step& step) const;
  std::optional<Refusal> check_stop(const Step& step) const;
  std::optional<Refusal> check_start(const Step& step, bool explained) const;
  std::optional<Refusal> check_release(const Step& step) const;
  Refusal as_held(PodId pod) const;
  bool workload_allows(PodId pod) const;
  bool budget_allows(PodId pod) const;
  void count_stop(PodId pod, int change);

  State& state_;
  std::vector<Step> stops_;     ///< Of this wave.
  std::vector<int> workloads_;  ///< How many more evictions this wave may take from each.
  std::vector<int> families_;
  std::vector<int> budgets_;
};

}  // namespace stowage

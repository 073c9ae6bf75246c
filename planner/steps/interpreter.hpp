#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/state.hpp"
#include "planner/steps/wave_allowance.hpp"

namespace stowage {

/// Applies steps to a state under the rules. Whatever orders, verifies or looks ahead to a plan goes through
/// it.
class Interpreter {
 public:
  struct Mark {
    State::Mark state = 0;
    std::size_t departures = 0;
  };

  /// The state must outlive it, and have every node spare that exists and is yet to be released.
  explicit Interpreter(State& state);

  /// Whether the step may be taken now. It is quicker than `refusal` when a rule refuses a start.
  bool allows(const Step& step) const { return !check(step, false); }
  std::optional<Refusal> refusal(const Step& step) const { return check(step, true); }

  /// What this wave has yet to use up.
  const WaveAllowance& allowance() const { return allowance_; }

  /// These check nothing.
  void apply(const Step& step);
  void apply(std::span<const Step> steps);

  /// The old pods go, which frees their room, and the next wave has its whole allowance.
  void end_wave();

  /// Why a plan may not end here.
  std::optional<Refusal> refusal_to_end() const;

  /// Within one wave.
  Mark mark() const { return {state_.mark(), departures_.size()}; }
  void revert(Mark mark);

 private:
  std::optional<Refusal> check(const Step& step, bool explained) const;
  std::optional<Refusal> check_clear(const Step& step) const;
  std::optional<Refusal> check_departure(const Step& step) const;
  std::optional<Refusal> check_start(const Step& step, bool explained) const;
  std::optional<Refusal> check_release(const Step& step) const;
  std::optional<Refusal> check_provision(const Step& step) const;
  Refusal as_held(PodId pod) const;
  std::optional<Refusal> check_way(const Step& departure) const;

  State& state_;
  WaveAllowance allowance_;
  std::vector<Step> departures_;  ///< Of this wave.
};

}  // namespace stowage

#pragma once

#include <optional>
#include <span>

#include "planner/outcome.hpp"
#include "planner/steps/interpreter.hpp"
#include "planner/verify.hpp"

namespace stowage {

/// Carries a plan out on a fresh state, checking each step. It shares no counter with any search. Give it
/// each wave of `steps_of` in turn, then ask `end`; stop at the first violation.
class Replay {
 public:
  /// For a plan with so many waves, beside its clean-up and its release.
  Replay(const Model& model, std::size_t waves);

  NodeId node_of(PodId pod) const { return state_.placement().node_of(pod); }

  /// The number that a violation in the next wave gets.
  int wave_number() const { return position_ > waves_ ? 0 : static_cast<int>(position_); }

  std::optional<Violation> wave(std::span<const Step> steps);
  std::optional<Violation> end() const;

  /// The plan's scores, once it has been replayed to its end.
  Outcome outcome() const { return conclude(model_, state_.placement(), done_); }

 private:
  const Model& model_;
  State state_;
  Interpreter interpreter_;
  PlanSteps done_;
  std::size_t waves_;
  std::size_t position_ = 0;
};

/// Either the first violation or the plan's scores.
struct Replayed {
  std::optional<Violation> violation;
  std::optional<Outcome> outcome;
};

Replayed replay(const Model& model, const PlanSteps& plan);

/// Either way a verdict names the outages. Exposure means playing every loss through.
enum class Scoring { objectives, with_exposure };

/// As `verify`, which scores with exposure.
Verdict verify_with(Scoring scoring, const Snapshot& snapshot, const Settings& settings, const Plan& plan,
                    const Extensions* extensions);

/// Copies what a verdict with no violation says into its plan.
void note_scores(const Verdict& verdict, Plan& plan);

/// As `verify_with`, on a model whose snapshot has just the pods that the plan creates beside its own,
/// and the nodes that it adds as absent ones.
Verdict verify_on(const Model& model, const Plan& plan, Scoring scoring = Scoring::objectives);

}  // namespace stowage

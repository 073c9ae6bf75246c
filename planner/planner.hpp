#pragma once

#include <functional>

#include "planner/aim.hpp"
#include "planner/bounds/relaxation.hpp"
#include "planner/outcome.hpp"

namespace stowage {

/// Turns aims into end states, for `sequence` to order. Immutable once made, so all threads share one. Each
/// result is a pure function of the arguments, unless the effort has a deadline or is stopped.
class Planner {
 public:
  /// `start` is the plan that every other builds on: see `plan_duties`. The model must outlive the planner.
  Planner(const Model& model, const PlanSteps& start);

  const Model& model() const { return model_; }
  const Layout& start() const { return start_; }
  double price_bound() const { return relaxation_.price_bound(); }

  /// Chooses the nodes to keep, empties the others, and searches locally.
  Layout plan(const Aim& aim, std::uint64_t seed, const Effort& effort) const;

  /// Searches locally from where another plan ends.
  Layout refine(const PlanSteps& parent, const Aim& aim, std::uint64_t seed, const Effort& effort) const;

  /// Walks away from another plan's end, one improving move at a time. It shows `visit` the neighbours on the
  /// way, ever further apart: the first is one move away, or at least `resolution` in some objective.
  void walk(const PlanSteps& parent, const Aim& aim, const Objectives& resolution, std::uint64_t seed,
            const Effort& effort, const std::function<void(Layout)>& visit) const;

  /// An end state from elsewhere, changed as little as `Settings::survive` and `Settings::growth` need.
  Layout secured(Layout layout, const Effort& effort) const;

 private:
  const Model& model_;
  Layout start_;
  Relaxation relaxation_;
};

/// The best plan found that does the duties, releases the nodes that are empty anyway, and does nothing else.
Outcome plan_duties(const Model& model, std::uint64_t seed, const Effort& effort);

}  // namespace stowage

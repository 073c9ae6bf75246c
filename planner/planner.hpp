#pragma once

#include <functional>
#include <span>

#include "planner/aim.hpp"
#include "planner/bounds/relaxation.hpp"
#include "planner/outcome.hpp"

namespace stowage {

/// Turns aims into end states, for `sequence` to order. Immutable once made, so all threads share one. Each
/// result is a pure function of the arguments, unless the effort has a deadline or is stopped.
class Planner {
 public:
  /// Is shown an end state, and the budget that it was planned for.
  using Visit = std::function<void(const State&, double budget)>;

  /// `start` is the plan that every other builds on: see `plan_duties`. The model must outlive the planner.
  /// Only the deadline and the stop of `limit` count.
  Planner(const Model& model, const PlanSteps& start, const Effort& limit = {});

  const Model& model() const { return model_; }
  const Layout& start() const { return start_; }
  const Relaxation& relaxation() const { return relaxation_; }
  double price_bound() const { return relaxation_.price_bound(); }

  /// Whether some node is a noticeable share of the price, so that whole nodes are far from a fluid.
  bool single_nodes_matter() const;

  /// For each budget in turn: chooses the nodes to keep, empties the others, and searches locally. Each goes
  /// on from where the last ended, and they share the effort.
  void sweep(Layout from, Aim aim, std::span<const double> budgets, std::uint64_t seed, const Effort& effort,
             const Visit& visit) const;

  /// Lowers the price. Where single nodes matter, it first tries whole sets of nodes that cost a little less
  /// and have as much room as that allows.
  void undercut(const Layout& from, const Aim& aim, std::uint64_t seed, const Effort& effort,
                const Visit& visit) const;

  /// Searches locally.
  void refine(const Layout& from, const Aim& aim, std::uint64_t seed, const Effort& effort,
              const Visit& visit) const;

  /// Walks away, one improving move at a time. It shows the neighbours on the way, ever further apart: the
  /// first is one move away, or at least `resolution` in some objective.
  void walk(const Layout& from, const Aim& aim, const Objectives& resolution, std::uint64_t seed,
            const Effort& effort, const Visit& visit) const;

  /// Comes as close as the rules allow to steps that were made for another snapshot, and searches locally.
  void imitate(const PlanSteps& wish, const Aim& aim, std::uint64_t seed, const Effort& effort,
               const Visit& visit) const;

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

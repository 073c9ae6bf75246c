#pragma once

#include "cluster/run.hpp"

// The strategy "steady": a plain sum, in the unit of the nodes' prices. docs/choosing.md gives the reasons.

namespace stowage {

/// `SteadyRates` with the defaults filled in.
struct Tariff {
  double move = 0;
  Objectives rates;   ///< For one of the things that an operator counts: a wish, a pod, a unit of hot spots.
  Objectives counts;  ///< How many of those make one unit of the objective.
  double margin = 0;

  /// Throws InputError for a rate that is negative or not finite.
  Tariff(const SteadyRates& given, const SteadyBasis& basis);

  /// Throws InputError also when the run has no `steady_basis`.
  explicit Tariff(const RunSummary& run);

  double weight(Objective objective) const { return rates[objective] * counts[objective]; }

  /// What a plan's moves and its changes from `today` come to. Below 0 is a gain.
  double cost(const PlanSummary& plan, const PlanSummary& today) const;
};

/// Whether the plans of the front do some duty, so that "do nothing" is not their equal.
bool has_duties(const RunSummary& run);

/// Plans by id, all within the run's limits. Both are 0 when no plan is.
struct SteadyChoice {
  int gentle = 0;     ///< The best of those with the fewest moves. It does the duties, and little else.
  int best = 0;       ///< The one with the least cost.
  double gain = 0;    ///< Of `best` over `gentle`.
  double margin = 0;  ///< What that must exceed.

  int id() const { return gain > margin ? best : gentle; }
};

SteadyChoice choose_steadily(const RunSummary& run);

}  // namespace stowage

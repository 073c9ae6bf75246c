#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/run.hpp"

// Picking from a finished front. Nothing here searches, and every result is a plan's id.

namespace stowage {

inline constexpr std::string_view default_strategy = "balanced";

/// The strategy for when none is named: `choose.strategy`, or else `default_strategy`.
std::string default_strategy_of(const Settings& settings);

/// The names of all strategies, in order: those of `strategies_of`, and steady.
std::vector<std::string> strategy_names(const Settings& settings);

/// Whether a name means the built-in steady, which has rates and no weights. The settings' own may replace
/// it.
bool is_steady(std::string_view strategy, const Settings& settings);

/// Weights by name: the presets balanced, cheapest, safest and gentlest, and the settings' own, which replace
/// presets of the same name.
std::map<std::string, Objectives> strategies_of(const Settings& settings);

/// The plan with the least augmented Chebyshev distance to the ideal, and among equals the one with fewest
/// moves. Each objective is scaled by its range over the whole front, or by its resolution if that is more.
/// Gives 0, "do nothing", only when no plan of the front is within the limits of the run's settings,
/// `choose.limits`. `max_moves` replaces their limit on moves.
///
/// Only the weights' proportions matter. Throws InputError when one is negative or none is above 0.
int choose(const RunSummary& run, const Objectives& weights, std::optional<int> max_moves = std::nullopt);

/// The plan that a strategy picks within the run's limits. Steady also gives 0 when no plan is worth its
/// moves. To choose under other limits or rates, change `settings.choose` in a copy of the run. Throws
/// InputError for an unknown name, and for steady on a run of release 0.1.
int choose_by(const RunSummary& run, std::string_view strategy);

/// Up to `size` plans of the front, cheapest first: what the presets and the run's default strategy choose,
/// starting with the cheapest and the gentlest, and then those least like the ones already taken.
std::vector<int> menu_of(const RunSummary& run, std::size_t size = 8);

}  // namespace stowage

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

/// Weights by name: the presets balanced, cheapest, safest and gentlest, and the settings' own, which replace
/// presets of the same name.
std::map<std::string, Objectives> strategies_of(const Settings& settings);

/// The plan with the least augmented Chebyshev distance to the ideal, and among equals the one with fewest
/// moves. Each objective is scaled by its range over the whole front, or by its resolution if that is more.
/// Gives 0, "do nothing", only when no plan of the front is within `max_moves`.
///
/// Only the weights' proportions matter. Throws InputError when one is negative or none is above 0.
int choose(const RunSummary& run, const Objectives& weights, std::optional<int> max_moves = std::nullopt);

/// Up to `size` plans of the front, cheapest first: what the presets choose, starting with the cheapest and
/// the gentlest, and then those least like the ones already taken.
std::vector<int> menu_of(const RunSummary& run, std::size_t size = 8);

}  // namespace stowage

#pragma once

#include <limits>
#include <optional>

#include "models/survival/survival.hpp"
#include "planner/state.hpp"

// Holds end states to `Settings::survive` and `Settings::growth`.

namespace stowage {

/// By the standard of our own plans. It adds to the state's work.
Shortfall shortfall_of(const State& state, int enough = std::numeric_limits<int>::max());

/// More than this are short for want of a node, and not for the way that pods lie.
inline constexpr int few_pods_short = 12;

/// The same, counted only as far as `keep_more_nodes` and moving pods have use for.
Shortfall shortfall_to_mend(const State& state);

/// Why a plan may not end here. Duties come first, so one that does any and releases nothing always may.
std::optional<Refusal> lack_of_room(const State& state);

/// Keeps up to `most` more nodes, of the kind that helps most for its price, and brings `shortfall` up to
/// date. False when no released node could help.
bool keep_more_nodes(State& state, Shortfall& shortfall, int most);

/// Keeps nodes until nothing is short or none could help, and moves no pod. False when a plan may not end
/// there.
bool keep_enough_nodes(State& state);

}  // namespace stowage

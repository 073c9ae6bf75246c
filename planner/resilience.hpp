#pragma once

#include <limits>
#include <optional>

#include "models/survival/survival.hpp"
#include "planner/state.hpp"

// Holds end states to `Settings::survive` and `Settings::growth`.

namespace stowage {

/// By the standard of our own plans. It adds to the state's work.
Shortfall shortfall_of(const State& state, int enough = std::numeric_limits<int>::max());

/// The same, in only the case that failed first for `earlier`.
Shortfall shortfall_again(const State& state, const Shortfall& earlier);

/// Why a plan may not end here. Duties come first, so one that does any and releases nothing always may.
std::optional<Refusal> lack_of_room(const State& state);

/// Keeps more nodes, of the kind that does most for its price in the case that failed. False when none helps.
bool keep_more_nodes(State& state, const Shortfall& shortfall);

/// Keeps nodes until nothing is short or none helps, and moves no pod. False when a plan may not end there.
bool keep_enough_nodes(State& state);

}  // namespace stowage

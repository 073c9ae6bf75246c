#pragma once

#include "optimizer/archive.hpp"
#include "planner/planner.hpp"

namespace stowage {

/// Gives a run its roster and its plans, with their exposure and the bounds on price and moves. `today` has
/// its exposure already, and `start` is the planner's.
///
/// At `limit`'s deadline or stop, the bounds stay as loose as they are. At its deadline, the plans whose
/// losses have not been played through are left out, but never the cheapest, the gentlest or the best under
/// an aim of the archive's.
void add_plans(Run& run, const Model& model, const Relaxation& bounds, const Outcome& today,
               const Outcome& start, const Archive& archive, const Effort& limit);

}  // namespace stowage

#pragma once

#include <optional>
#include <vector>

#include "cluster/run.hpp"

// Which plans of a run are within the limits of its settings, `choose.limits`.

namespace stowage {

struct MissedLimit {
  std::optional<Objective> objective;  ///< None for the limit on moves.
  double value = 0;                    ///< The plan's.
  double limit = 0;                    ///< As a number, also when it was given against today's value.

  bool operator==(const MissedLimit&) const = default;
};

/// The limits that a plan is beyond. `max_moves` replaces the settings' limit on moves.
std::vector<MissedLimit> missed_limits(const RunSummary& run, const PlanSummary& plan,
                                       std::optional<int> max_moves = std::nullopt);

/// The plan of the front that misses the fewest limits, and those by the least, each miss counted as a share
/// of the range over the run's plans. 0 when the front is empty.
int nearest_to_limits(const RunSummary& run);

}  // namespace stowage

#pragma once

#include <string>

#include "apps/text/page.hpp"
#include "cluster/run.hpp"

// Why a plan was chosen, or none could be. A `run` may have had plans taken out, as long as the rest keep
// their ids.

namespace stowage {

/// "occupancy 14, which is 3 over the limit of 11 (today)", for each limit that a plan is beyond. Empty when
/// there is none.
std::string limits_missed_by(const RunSummary& run, const PlanSummary& plan);

/// Warns of a limit on the price that seems to be meant for a month, though it is for an hour.
void warn_of_hourly_limit(const RunSummary& run);

/// Warns that no plan of the front is within the limits, and of the duties that doing nothing leaves.
void warn_of_no_choice(const RunSummary& run);

/// Adds how many plans the limits leave, if there are limits.
void add_limits(Page& page, const RunSummary& run);

/// Adds the rates of the strategy steady, what its best plan comes to at those, and the margin.
void add_steady_account(Page& page, const RunSummary& run);

}  // namespace stowage

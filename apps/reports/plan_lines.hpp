#pragma once

#include <span>
#include <string>
#include <string_view>

#include "apps/text/page.hpp"
#include "cluster/run.hpp"

// Plans as lines of a table or as a sentence.

namespace stowage {

inline constexpr std::string_view prior_notice =
    "The default health weights are a prior, not fitted to this cluster.";

/// "per hour", or a notice that prices are relative units.
std::string_view price_unit(bool relative_prices);

/// "12 moves in 3 waves, keeping 40 nodes".
std::string outline_of(const PlanSummary& plan);

/// Adds "do nothing" and the plans `ids`, in an operator's terms, with a key to the columns.
void add_menu(Page& page, const RunSummary& run, std::span<const int> ids);

/// Adds a table with the counts and every objective of each plan. `with_ids` is for plans of a run.
void add_scores(Page& page, std::span<const PlanSummary> plans, bool with_ids);

}  // namespace stowage

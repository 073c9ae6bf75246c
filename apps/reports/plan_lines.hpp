#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "apps/text/money.hpp"
#include "apps/text/page.hpp"
#include "formats/run/run_folder.hpp"

// Plans as lines of a table or as a sentence.

namespace stowage {

inline constexpr std::string_view prior_notice =
    "The default health weights are a prior, not fitted to this cluster.";

/// "12 moves in 3 waves, keeping 40 nodes", or "..., adding 5 nodes and ending with 40".
std::string outline_of(const PlanSummary& plan);

/// The share of today's price.
double saving_of(const RunSummary& run, const PlanSummary& plan);

/// Per hour. Below 0 for a plan that costs more than today.
double price_saved_by(const RunSummary& run, const PlanSummary& plan);

bool adds_nodes(const PlanSummary& plan);

/// The cheapest plan of the front that adds nodes, or that adds none. Null when there is no such plan.
const PlanSummary* cheapest_plan(const RunSummary& run, bool with_new_nodes);

/// The strategies that choose each plan, by its id.
std::map<int, std::vector<std::string>> strategies_choosing(const RunSummary& run);

/// How many moves of a plan start the new pod first.
int start_first_moves(const RunReader& run, int id);

/// Puts the column "new" after "nodes", and shortens "on fatal" to make room. The rows are a header, and then
/// one for each of the plans.
void insert_new_nodes(Rows& rows, std::span<const PlanSummary> plans);

/// Adds "do nothing" and the plans `ids`, in an operator's terms, with a key to the columns.
void add_menu(Page& page, const RunSummary& run, std::span<const int> ids);

/// Adds, for the same plans side by side, the moves that start first and what a loss would strand.
void add_menu_losses(Page& page, const RunReader& run, std::span<const int> ids);

/// Adds a table with the counts and every objective of each plan. `with_ids` is for plans of a run.
/// Without `money`, the price is left open.
void add_scores(Page& page, std::span<const PlanSummary> plans, bool with_ids, std::optional<Money> money);

}  // namespace stowage

#pragma once

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "formats/run/run_folder.hpp"

namespace stowage {

/// Adds what re-packing, other node types and new sizes are each worth. A run with only the first has none.
void add_savings_ladder(Page& page, const RunSummary& run);

/// Adds the surrogates' accuracy, what blocks nodes, the menu, and what its plans are measured against.
void add_run_report(Page& page, const Snapshot& snapshot, const RunReader& reader);

/// The same for scripts. docs/commands.md lists its fields.
Json run_json(const RunReader& reader);

/// Every plan of the run, as `plans --json` lists them.
Json plans_json(const RunReader& reader);

}  // namespace stowage

#pragma once

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "formats/run/run_folder.hpp"

namespace stowage {

/// Adds the surrogates' accuracy, what blocks nodes, the menu, and what its plans are measured against.
void add_run_report(Page& page, const Snapshot& snapshot, const RunReader& reader);

/// The same for scripts. docs/commands.md lists its fields.
Json run_json(const RunReader& reader);

/// One of the run's plans, as `plans --json` lists it.
Json listed_plan_json(const RunReader& reader, const PlanSummary& plan);

}  // namespace stowage

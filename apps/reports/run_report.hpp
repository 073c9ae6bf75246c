#pragma once

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "formats/run/run_folder.hpp"

namespace stowage {

/// Adds the surrogates' accuracy, what blocks nodes, the menu, and what its plans are measured against.
void add_run_report(Page& page, const Snapshot& snapshot, const RunReader& reader);

/// The same for scripts. docs/commands.md lists its fields.
Json run_json(const RunReader& reader);

/// Every plan of the run, as `plans --json` lists them.
Json plans_json(const RunReader& reader);

}  // namespace stowage

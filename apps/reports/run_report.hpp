#pragma once

#include "apps/text/page.hpp"
#include "cluster/run.hpp"

namespace stowage {

/// Adds the surrogates' accuracy, what blocks nodes, the menu, and what its plans are measured against.
void add_run_report(Page& page, const RunSummary& run);

}  // namespace stowage

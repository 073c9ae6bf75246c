#pragma once

#include <span>
#include <string>

#include "apps/text/json.hpp"
#include "cluster/run.hpp"
#include "models/problem.hpp"

// What a report holds besides its pods and plans. web/data/types.js describes each. Prices are as
// people see them, but for those among `objectives`.

namespace stowage {

/// All that the headline, the front and the sliders need. `folder` is how commands should name the run.
Json page_summary(const RunSummary& run, std::span<const PlanSteps> plans, const Problem& problem,
                  const std::string& folder);

/// The problem has the run's new nodes, absent.
Json page_nodes(const RunSummary& run, const Problem& problem, std::span<const Provision> new_nodes);

/// Remedies are planned from plan `id`, whose steps these are.
Json page_blockers(const RunSummary& run, const Snapshot& snapshot, int id, const PlanSteps& steps);

}  // namespace stowage

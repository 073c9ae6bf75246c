#pragma once

#include <span>
#include <string>

#include "apps/page/node_loads.hpp"
#include "apps/text/json.hpp"
#include "cluster/run.hpp"
#include "models/problem.hpp"

// What a report holds besides its pods and plans. web/data/types.js describes each. Prices are as
// people see them, but for those among `objectives`.

namespace stowage {

/// All that the headline, the front and the sliders need. `folder` is how commands should name the run.
Json page_summary(const RunSummary& run, std::span<const PlanSteps> plans, std::span<const NodeLoads> loads,
                  const Problem& problem, const std::string& folder);

/// The problem has the run's new nodes, absent.
Json page_nodes(const RunSummary& run, const Problem& problem, std::span<const Provision> new_nodes);

/// Who pays, and what new sizes would save.
Json page_costs(const RunSummary& run);

/// Remedies are planned from plan `id`, whose steps these are.
Json page_blockers(const RunSummary& run, const Snapshot& snapshot, int id, const PlanSteps& steps);

}  // namespace stowage

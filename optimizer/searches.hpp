#pragma once

#include "optimizer/workers.hpp"

namespace stowage {

/// Searches a model that has no absent node, afresh or from the control's checkpoint. With a catalog there
/// are two searches: the very one that there would be without, and then one that builds on that front with a
/// shortlist of new nodes. So a catalog can only add to the front.
Run run_searches(const Model& model, const RunControl& control, Workers& workers);

/// The plan that does the duties and releases the nodes that are empty anyway, with no search for more. It
/// buys nodes only if it does the duties better for that. Throws as `optimize` does.
Plan plan_for_duties(const Snapshot& snapshot, const Settings& settings, const RunControl& control = {});

}  // namespace stowage

#pragma once

#include "optimizer/workers.hpp"

namespace stowage {

/// Searches a model that has no absent node, afresh or from the control's checkpoint. With a catalog there
/// are two searches: the very one that there would be without, and then one that builds on that front with a
/// shortlist of new nodes. So a catalog can only add to the front.
Run run_searches(const Model& model, const RunControl& control, Workers& workers);

}  // namespace stowage

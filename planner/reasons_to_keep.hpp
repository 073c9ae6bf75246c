#pragma once

#include <vector>

#include "planner/state.hpp"

namespace stowage {

/// Why a node stays although its pods have all found other places. The state has them there, and the node
/// released. Never empty: where no rule objects, the order of the moves must.
std::vector<Refusal> reasons_to_keep(const State& without_it);

}  // namespace stowage

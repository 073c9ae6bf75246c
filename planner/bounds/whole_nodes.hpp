#pragma once

#include "planner/bounds/relaxation.hpp"

namespace stowage {

/// A bound on price that is at least the relaxation's, from keeping only whole nodes. `known` is the price of
/// some plan, past which there is nothing to prove. Its work is fixed, and `limit` only cuts it short.
double whole_node_bound(const Relaxation& relaxation, double known, const Effort& limit);

}  // namespace stowage

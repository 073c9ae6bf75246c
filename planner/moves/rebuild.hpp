#pragma once

#include "planner/moves/packer.hpp"

namespace stowage {

/// Ruin and recreate: lifts some pods from a few nodes, and places them again one by one. Keeps the result if
/// it is legal and adds less than `threshold` to the cost. This reaches what no single exchange can, such as
/// two small pods for a large one, or a pod together with those that need its company.
bool attempt_rebuild(State& state, Packer& packer, Random& random, double threshold);

}  // namespace stowage

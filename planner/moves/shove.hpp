#pragma once

#include "planner/moves/packer.hpp"

namespace stowage {

/// Puts a pod on a node that has no room for it, lifts as many pods from there as that takes, and packs those
/// elsewhere. Keeps the result if it is legal and adds less than `threshold` to the cost. This is how a bulky
/// pod moves in a full cluster.
bool attempt_shove(State& state, Packer& packer, Random& random, PodId pod, double threshold,
                   const Meter& meter);

}  // namespace stowage

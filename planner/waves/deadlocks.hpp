#pragma once

#include <functional>
#include <span>
#include <vector>

#include "planner/state.hpp"

namespace stowage {

/// Finds the pods that should step aside to a third node so that blocked moves can go on: one of each cycle
/// of pods that wait for each other's places, and one now and then along a chain that would otherwise take
/// many waves.
///
/// `target` is by pod. `step_aside` is called for each such pod, and says whether it found a third node.
void break_deadlocks(State& state, std::span<const PodId> blocked, const std::vector<NodeId>& target,
                     const std::function<bool(PodId)>& step_aside);

}  // namespace stowage

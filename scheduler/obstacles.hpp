#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "models/refusal.hpp"
#include "scheduler/scheduling.hpp"
#include "scheduler/simulator.hpp"

namespace stowage {

/// Counts the nodes by their reasons, without what differs from node to node. The commonest comes first.
std::vector<Obstacle> count_obstacles(int nodes, const std::function<Refusal(NodeId)>& refusal_of);

/// Counts each node under the first reason for which the pod cannot go there, the commonest reason first.
/// `otherwise` gives the scheduler's own reason for a node that the rules would allow.
std::vector<Obstacle> obstacles_to(Simulator& simulator, PodId pod,
                                   const std::function<Refusal(NodeId)>& otherwise);

}  // namespace stowage

#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "scheduler/board.hpp"
#include "scheduler/scheduling.hpp"

namespace stowage {

/// Counts each node under the first reason for which the pod cannot go there, the commonest reason first.
/// `otherwise` gives the scheduler's own reason for a node that the rules would allow.
std::vector<Obstacle> obstacles_to(Board& board, PodId pod, const std::function<Refusal(NodeId)>& otherwise);

}  // namespace stowage

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/random.hpp"
#include "planner/state.hpp"

namespace stowage {

/// Some kept nodes, and others to keep in their place.
struct NodeTrade {
  std::vector<NodeId> close;
  std::vector<NodeId> open;
};

/// Draws up to three kept nodes, and finds the cheapest one or two of `released` in the same pools and zones
/// that have room for their pods, given some of the `free` room of the other nodes. None unless those cost
/// less.
std::optional<NodeTrade> draw_replacement(const State& state, Random& random,
                                          std::span<const NodeId> released, std::span<const double> free);

}  // namespace stowage

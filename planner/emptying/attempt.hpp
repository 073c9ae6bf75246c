#pragma once

#include <span>
#include <vector>

#include "planner/state.hpp"

namespace stowage {

/// Searches for an end state in which as many as can be of `nodes` are empty, with the fewest moves. The
/// model is confined to that. `preferred` gives each pod a node to favour if it moves, or `no_node`. With
/// `start_as_preferred` the search begins with those moves made.
Layout search_emptying(const Model& model, std::span<const NodeId> nodes,
                       const std::vector<NodeId>& preferred, bool start_as_preferred, std::uint64_t seed);

}  // namespace stowage

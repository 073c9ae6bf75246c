#pragma once

#include <optional>

#include "planner/state.hpp"

// Reimplementations of how two other tools consolidate, under Stowage's rules and holds. Each goes on from
// `start`, in which the duties are done, and returns none if the effort runs out first.

namespace stowage {

/// Which nodes Karpenter tries first: up to its release 1.13 those with the fewest pods, and since then those
/// with the highest price over (1 + pods).
enum class CandidateOrder { by_pods, by_price };

/// Sorts the nodes, and releases the longest prefix, of at most 100, whose pods fit
/// elsewhere by first-fit decreasing, with at most one new node that costs less than they do; failing that,
/// the first single node that does. Repeats until nothing changes.
std::optional<Layout> consolidate_like_karpenter(const Model& model, const Layout& start,
                                                 const Effort& effort,
                                                 CandidateOrder order = CandidateOrder::by_price);

/// Takes the nodes whose busiest resource is under `threshold`, from the emptiest up, and releases each one
/// whose pods all fit elsewhere, each on the first node that takes it in a round-robin scan.
std::optional<Layout> scale_down_like_autoscaler(const Model& model, const Layout& start, double threshold,
                                                 const Effort& effort);

}  // namespace stowage

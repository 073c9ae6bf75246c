#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/placement.hpp"

namespace stowage {

/// What a placement puts on the nodes, as coarsely as the page shows it.
struct NodeLoads {
  struct OfResource {
    std::vector<std::int32_t> peaks;  ///< By node, in percent of its allocatable, or -1 when it has none.

    // By period, in thousandths, over the kept nodes. A resource with no forecast has one period.
    std::vector<std::int32_t> mean;
    std::vector<std::int32_t> high;  ///< On the node at the 95th percentile.
    std::vector<std::int32_t> busiest;
  };

  std::vector<std::int32_t> pod_counts;  ///< By node.
  std::vector<std::int32_t> hot;         ///< By node: 1 when it is kept, and past a knee in some period.
  std::vector<OfResource> resources;     ///< In the order of `shown_columns`.
};

/// Those of cpu, memory, storage and GPUs, and any other with a forecast. All, if that leaves none.
std::vector<int> shown_columns(const Sizes& sizes);

/// The share of a node beyond which load counts as a hot spot. None when the resource has no hot spots.
std::optional<double> knee_of(const Problem& problem, int column);

/// `released` is by node, and is also set for one that is absent.
NodeLoads node_loads(const Placement& placement, const std::vector<bool>& released);

}  // namespace stowage

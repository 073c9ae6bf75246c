#pragma once

#include <vector>

#include "models/placement.hpp"

namespace stowage {

/// What the kept nodes must supply, of each of cpu, memory, storage and GPUs, to leave the reserve.
struct ReserveNeed {
  int column = 0;

  /// Total load at its peak, plus the reserve's share of it; or all that the cluster has, when that is less.
  double required = 0;

  /// By node: what its own load and its node-bound pods leave of its allocatable. 0 on a fatal node.
  std::vector<double> supply;
};

/// Empty when the settings ask for no reserve.
std::vector<ReserveNeed> reserve_needs(const Problem& problem);

}  // namespace stowage

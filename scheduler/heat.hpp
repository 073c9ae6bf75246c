#pragma once

#include <vector>

#include "models/placement.hpp"

namespace stowage {

/// Where a node's load is highest, among cpu, memory and storage.
struct Heat {
  double share = 0;  ///< Of allocatable.
  int column = -1;   ///< -1 when nothing loads it.
  int period = 0;
};

/// With a pod of class `in` come, which may be Sizes::nothing().
Heat heat_of(const Placement& placement, NodeId node, ClassId in);

inline Heat heat_of(const Placement& placement, NodeId node) {
  return heat_of(placement, node, placement.problem().sizes().nothing());
}

/// Each resource in which the node is above the threshold, at its peak, the highest first.
std::vector<Heat> hot_spots_of(const Placement& placement, NodeId node, double threshold);

/// What a pod of the class adds there, as an amount.
double load_at(const Sizes& sizes, ClassId kind, const Heat& where);

/// A load of exactly the threshold is not above it, however the division rounds.
inline bool is_above(double share, double threshold) { return share > threshold * (1 + 1e-12); }

}  // namespace stowage

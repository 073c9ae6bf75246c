#pragma once

#include <algorithm>
#include <vector>

#include "models/placement.hpp"

namespace stowage {

/// How hard a pod is to pack: its size in typical pods, summed over resources.
inline double bulk_of(const Problem& problem, PodId pod) {
  const Sizes& sizes = problem.sizes();
  const ClassId kind = problem.pod(pod).kind;
  double bulk = 0;
  for (int column = 0; column < sizes.width(); ++column) {
    bulk += static_cast<double>(sizes.request(kind)[column]) / sizes.columns()[column].typical;
  }
  for (const Sizes::Curve& curve : sizes.curves()) {
    bulk += sizes.mean_load(kind, curve.column) / (curve.typical * static_cast<double>(curve.unit));
  }
  return bulk;
}

/// Sorts pods from the bulkiest down.
inline void sort_by_bulk(const Problem& problem, std::vector<PodId>& pods) {
  std::vector<std::pair<double, PodId>> keyed;
  keyed.reserve(pods.size());
  for (const PodId pod : pods) keyed.emplace_back(-bulk_of(problem, pod), pod);
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, pods.begin(), &std::pair<double, PodId>::second);
}

/// The requests that a node could still take.
inline double room_on(const Placement& placement, NodeId node, int column) {
  const Amount limit = placement.problem().sizes().limit(node)[column];
  return placement.problem().node(node).takes_pods
             ? static_cast<double>(std::max<Amount>(0, limit - placement.requested(node)[column]))
             : 0;
}

/// Whether nothing that is held keeps the node.
inline bool can_be_emptied(const Placement& placement, NodeId node) {
  const Problem& problem = placement.problem();
  const auto holds = [&](PodId pod) { return problem.pod(pod).needs_node && !problem.pod(pod).movable; };
  return !problem.node(node).pinned && !problem.node(node).standby &&
         std::ranges::none_of(placement.pods_on(node), holds);
}

inline std::vector<PodId> movable_on(const Placement& placement, NodeId node) {
  std::vector<PodId> pods;
  for (const PodId pod : placement.pods_on(node)) {
    if (placement.problem().pod(pod).movable) pods.push_back(pod);
  }
  return pods;
}

}  // namespace stowage

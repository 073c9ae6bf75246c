#pragma once

#include <string>
#include <vector>

#include "cluster/run.hpp"

// What `place`, `recover` and `rebalance` have in common. docs/scheduler.md describes them.

namespace stowage {

struct Extensions;

struct SchedulerControl {
  /// The chosen plan, before or after it has been applied. One that shares no node with the snapshot throws
  /// InputError.
  const Plan* guide = nullptr;
  const Extensions* extensions = nullptr;
};

/// One reason for which nodes refuse a pod.
struct Obstacle {
  std::string rule;
  std::string reason;
  int nodes = 0;

  bool operator==(const Obstacle&) const = default;
};

/// "12 nodes: not enough cpu; 3 nodes: the node is cordoned".
std::string describe(const std::vector<Obstacle>& obstacles);

struct Scheduled {
  Plan plan;  ///< It has passed the verifier, and releases no node.
  PlanSummary summary;
  std::vector<std::string> reopened;  ///< The nodes that it uses although the guide releases them.
  std::vector<std::string> warnings;
};

}  // namespace stowage

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/scheduling.hpp"

namespace stowage {

/// A node's load is that of its busiest of cpu, memory and storage, in its busiest period, over allocatable.
struct Balance {
  double threshold = 0.8;  ///< A node above it is hot.

  /// Receivers are the nodes under this load, in turn. With none, each pod goes to the least-loaded node.
  std::optional<double> receivers_under;
};

struct HotNode {
  std::string node;
  std::string resource;  ///< Its busiest: at the end if it stays hot, and otherwise at the start.
  double before = 0;
  double after = 0;
  int moves = 0;
  bool stays_hot = false;

  // For one that stays hot: what keeps the pods there that add to its load.
  std::map<std::string, int> held;  ///< Pods by their first hold, or by "finalizer" or "not-ready".
  int homeless = 0;                 ///< The pods that could move, if a node would take them.
  std::string heaviest;             ///< Of those.
  std::vector<Obstacle> obstacles;  ///< The heaviest's.
};

struct Rebalanced : Scheduled {
  std::vector<HotNode> hot_nodes;  ///< Those that were hot at the start, the hottest first.
};

/// Moves pods off each hot node, the heaviest first, until it is hot no longer. No receiver is made hot, and
/// on the result it would move nothing. Fatal nodes are left to `recover`. Throws InputError.
Rebalanced rebalance(const Snapshot& snapshot, const Settings& settings, const Balance& balance = {},
                     const SchedulerControl& control = {});

}  // namespace stowage

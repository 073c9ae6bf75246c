#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

struct Extensions;

/// Nodes to empty with the fewest moves. A name that is no node of the snapshot is passed over.
struct Emptying {
  std::vector<std::string> nodes;

  /// The other nodes whose pods may be moved to make room. All, when it is not set.
  std::optional<std::vector<std::string>> sources;

  /// The nodes that may be given pods. All, when it is not set.
  std::optional<std::vector<std::string>> targets;

  /// Moves to keep to where they still work. One whose pod has gone speaks for another pod of its workload on
  /// its node. No pod moves only because it is listed here.
  std::vector<Move> preferred;

  std::optional<int> most_moves;
};

struct Emptied {
  /// Verified. It empties whole nodes only, and releases each of those that may be released. Pending pods are
  /// left to the scheduler, but room is kept for those that it could have placed.
  Plan plan;
  PlanSummary summary;
  std::vector<std::string> emptied;
  std::vector<Blocker> left;  ///< For each node that is not emptied or not released, why.
};

/// The same arguments give the same plan. Throws InputError when the snapshot and the settings do not go
/// together.
Emptied plan_emptying(const Snapshot& snapshot, const Settings& settings, const Emptying& request,
                      const Extensions* extensions = nullptr);

}  // namespace stowage

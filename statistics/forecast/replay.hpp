#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "cluster/usage.hpp"
#include "statistics/forecast/history.hpp"

namespace stowage {

/// How often a placement would have been short of room.
struct Overloads {
  std::int64_t node_periods = 0;  ///< Kept nodes times periods.
  std::int64_t over = 0;          ///< Those over capacity in any resource.
  std::map<std::string, std::int64_t> over_by_resource;
  double worst = 0;  ///< The highest usage of any resource on any node, as a share of its allocatable.

  double share() const {
    return node_periods == 0 ? 0 : static_cast<double>(over) / static_cast<double>(node_periods);
  }
  bool operator==(const Overloads&) const = default;
};

/// Lays real usage over placements of a snapshot's pods.
///
/// A node-period is over capacity when, in any of its slots and for any resource that has usage, the node's
/// pods and background add up to more than its allocatable. A pod that was not measured then, and has no
/// sibling that was, counts for its request. The snapshot and the usage must outlive this.
class UsageReplay {
 public:
  UsageReplay(const Snapshot& snapshot, const Usage& usage, const Timeline& timeline);

  /// `node_of` has each pod's node, or -1. Takes time linear in the pods times the slots.
  Overloads overloads(const std::vector<int>& node_of, const std::vector<bool>& kept) const;

  /// The share of the pods' slots, over all resources, in which a request stands in for usage.
  double unmeasured_share() const;

 private:
  void for_each_pod(const History& history, const std::function<void(int pod, Trace&)>& visit) const;
  std::vector<Trace> usage_by_node(std::size_t resource, const std::vector<int>& node_of) const;

  const Snapshot& snapshot_;
  Timeline timeline_;
  Lineage lineage_;
  std::vector<History> histories_;
  std::vector<std::map<int, Series>> backgrounds_;  ///< For each history.
};

}  // namespace stowage

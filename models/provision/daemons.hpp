#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

/// Tells which node-bound pods a new node would get. The snapshot must outlive it.
class DaemonFinder {
 public:
  explicit DaemonFinder(const Snapshot& snapshot);

  /// Those that run on an existing node, and are not Terminating.
  const std::vector<const Pod*>& on(int node) const { return by_node_[node]; }

  /// One pod of each: those of the node that it is like, and of any other DaemonSet that its own labels would
  /// draw. Each is one of the snapshot's `pods`, or for a DaemonSet that has none, of its `daemon_sets`.
  std::vector<const Pod*> for_absent(const Node& node) const;

  /// Whether a DaemonSet of the node that it is like would keep off it.
  bool loses_one(const Node& node) const;

 private:
  using InPool = std::set<std::pair<std::string_view, std::string_view>>;

  struct DaemonSet {
    const Pod* example = nullptr;
    const Pod* model = nullptr;  ///< Its template, if the snapshot has that.

    // Where its pods run.
    std::set<std::string_view> pools;
    InPool types;
    InPool zones;
  };

  bool is_drawn(const DaemonSet& set, const Node& node, const Node& like) const;

  const Snapshot& snapshot_;
  std::vector<std::vector<const Pod*>> by_node_;
  std::map<std::string_view, DaemonSet> sets_;
  InPool types_;
};

}  // namespace stowage

#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "cluster/snapshot.hpp"
#include "models/ids.hpp"

namespace stowage {

/// Tells which node-bound pods a new node would get. The snapshot must outlive it.
class DaemonFinder {
 public:
  explicit DaemonFinder(const Snapshot& snapshot);

  /// Those that run on an existing node, and are not Terminating.
  const std::vector<PodId>& on(NodeId node) const { return by_node_[node]; }

  /// One pod of each: those of the node that it is like, and of any other DaemonSet that its own type or zone
  /// might draw.
  std::vector<PodId> for_absent(const Node& node) const;

 private:
  using InPool = std::set<std::pair<std::string_view, std::string_view>>;

  struct Seen {
    PodId example = no_pod;
    std::set<std::string_view> pools;
    InPool types;
    InPool zones;
  };

  const Snapshot& snapshot_;
  std::vector<std::vector<PodId>> by_node_;
  std::map<std::string_view, Seen> daemon_sets_;
  InPool types_;
};

}  // namespace stowage

#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

/// Whether a plan would have to add the node before any pod could run there.
inline bool is_absent(const Node& node) { return !node.like.empty(); }

/// How many of the snapshot's nodes are not absent. They come first.
inline int existing_count(const Snapshot& snapshot) {
  const std::vector<Node>& nodes = snapshot.nodes;
  if (nodes.empty() || !is_absent(nodes.back())) return static_cast<int>(nodes.size());
  return static_cast<int>(std::ranges::partition_point(nodes, std::not_fn(is_absent)) - nodes.begin());
}

/// Null when the catalog, or the list of NodePools, has none of that name.
const InstanceType* find_type(const Snapshot& snapshot, std::string_view name);
const NodePool* find_node_pool(const Snapshot& snapshot, std::string_view name);

/// Whether Kubernetes, an autoscaler, or an agent that is starting on the node put the taint there for a
/// time.
bool is_transient(const Taint& taint);

/// Says what new nodes would be like. The snapshot must outlive it, and keep its existing nodes.
class NewNodes {
 public:
  explicit NewNodes(const Snapshot& snapshot);

  /// The catalog's row, or else the plan's, or else one that describes a node of the type. Throws InputError
  /// when there is none.
  InstanceType type_of(const Provision& provision) const;

  /// The absent node. Throws InputError when `like` or the type is unknown.
  Node node_for(const Provision& provision) const;

 private:
  Labels labels_for(const Provision& provision, const InstanceType& type, const Node& like) const;
  Resources room_for(const InstanceType& type, const Node& like) const;
  const Node* twin_of(std::string_view type, const Node& like) const;

  const Snapshot& snapshot_;
  std::map<std::string, int, std::less<>> by_zone_;  ///< One node of each.
  std::map<std::string, std::vector<int>, std::less<>> by_type_;
};

/// The snapshot with those nodes absent, in the place of any that were. Throws InputError as `node_for`
/// does, and when a name is taken.
Snapshot with_absent_nodes(Snapshot snapshot, std::span<const Provision> provisions);

/// Gives the nodes the names STEM-1, STEM-2 and so on, padded so that they sort. The stem grows if the
/// snapshot has such a name.
void name_in_order(std::vector<Provision>& nodes, const Snapshot& snapshot, const std::string& stem);

}  // namespace stowage

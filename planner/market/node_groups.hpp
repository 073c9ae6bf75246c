#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "models/problem.hpp"

namespace stowage {

/// Nodes of one pool that pods could tell apart only by their type and zone. A new node is like one of them.
struct NodeGroup {
  std::string pool;
  std::vector<NodeId> nodes;  ///< The soundest first.
};

/// The keys of the node labels that some pod's selector, node affinity, volume or partition reads.
std::set<std::string> node_labels_read(const Problem& problem);

/// A pool whose nodes differ in their taints, or in a label that is read, gives only its commonest sort: the
/// others may have been changed by hand. Nodes of no pool give several.
std::vector<NodeGroup> node_groups_of(const Problem& problem);

/// How many GPUs of any make.
Amount gpus_in(const Resources& resources);

}  // namespace stowage

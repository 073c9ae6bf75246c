#pragma once

#include "cluster/snapshot.hpp"

// What one pod of a wave must wait for. Pods of one workload are taken to be alike.

namespace stowage {

/// Whether the order in which two pods arrive can matter: hard spread or required affinity of either counts
/// the other.
bool order_matters(const Snapshot& snapshot, const Pod& one, const Pod& other);

/// Whether an old pod, while it is Terminating, could keep a newcomer off any node.
bool may_block(const Snapshot& snapshot, const Pod& old, const Pod& newcomer);

/// Whether it does so for this target, from the node that it is on: by a host port or anti-affinity, or by
/// drawing the newcomer's affinity to itself.
bool blocks(const Snapshot& snapshot, const Pod& old, const Pod& newcomer, const Node& target);

}  // namespace stowage

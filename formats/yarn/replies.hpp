#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/yarn/document.hpp"

// The ResourceManager's replies about the cluster's state. Each reader throws InputError.

namespace stowage {

/// From /ws/v1/cluster/nodes. A node in use gets one pod that stands for its containers.
Snapshot snapshot_from_nodes(const YarnDocument& reply);

/// From /ws/v1/cluster/get-node-labels, sorted.
std::vector<std::string> non_exclusive_labels(const YarnDocument& reply);

/// From /ws/v1/cluster/scheduler: what each leaf queue uses of each partition, where it uses any.
std::vector<QueueUse> leaf_queue_use(const YarnDocument& reply);

}  // namespace stowage

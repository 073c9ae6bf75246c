#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/storage_objects.hpp"

namespace stowage {

/// Notes on each node the volumes whose data it holds, or may hold. A pod that could leave such data behind
/// gets `local_storage`. A volume is not noted where it ties a running pod to its one node, which keeps the
/// node as well.
void locate_local_volumes(const StorageObjects& storage, Snapshot& snapshot,
                          std::vector<std::string>& warnings);

}  // namespace stowage

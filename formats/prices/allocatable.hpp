#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

/// What a kubelet would offer on the type, by its capacity, name and architecture: "cpu" and "memory", which
/// may be 0, and on AWS "pods". Elsewhere the limit on pods is the pool's, and not the type's.
Resources estimate_allocatable(const InstanceType& type);

/// Fills in what `types` lack of their allocatable: from the nodes of the type, or else by an estimate, with
/// one warning.
void complete_allocatable(std::vector<InstanceType>& types, const Snapshot& snapshot, const std::string& file,
                          std::vector<std::string>& warnings);

}  // namespace stowage

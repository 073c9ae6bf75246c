#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

/// Warns where a limit on new nodes would go unheeded: a NodePool that the snapshot lacks, or a name in
/// `provision.pools` that stands for nothing.
void warn_of_idle_limits(const Snapshot& snapshot, const ProvisionSettings& settings,
                         std::vector<std::string>& warnings);

}  // namespace stowage

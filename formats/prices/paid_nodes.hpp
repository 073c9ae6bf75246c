#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

/// For each node, whether one of `entries` covers it. Warns of an entry that covers none.
std::vector<bool> find_paid_nodes(const Snapshot& snapshot, const std::vector<PaidNodes>& entries,
                                  std::vector<std::string>& warnings);

}  // namespace stowage

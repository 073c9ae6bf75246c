#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "cluster/snapshot.hpp"
#include "models/ids.hpp"
#include "models/refusal.hpp"

// What keeps a node even when no pod on it needs it.

namespace stowage {

/// By node: each reason for which it is never released.
std::vector<std::vector<Refusal>> pins_of(const Snapshot& snapshot);

/// The running pods of each DaemonSet that serves from a pool of its own. A plan keeps a node of each.
std::map<std::string_view, std::vector<PodId>> pool_servers_of(const Snapshot& snapshot);

}  // namespace stowage

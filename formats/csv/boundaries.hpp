#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

/// The columns that name something which a VM does not migrate out of. Each is also a label of nodes.
inline constexpr std::array<const char*, 3> boundary_columns = {"cluster", "datacenter", "vcenter"};

/// Keeps each pod on the nodes whose `label` is what its row named, by adding to its node selector. `named`
/// has an entry for each pod, empty where the row names none. A node without the label takes that of its
/// pods. A pod whose node has another value can go nowhere, and gets a warning.
void confine_pods(Snapshot& snapshot, const std::string& label, std::span<const std::string> named,
                  std::vector<std::string>& warnings);

}  // namespace stowage

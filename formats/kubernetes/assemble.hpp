#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/inventory.hpp"

namespace stowage {

/// Makes a snapshot of all that was read, whatever its order. Of an object's copies the newest counts, and
/// copies of one age that differ are an error. Adds a warning for each gap in the dump.
Snapshot assemble_snapshot(Inventory inventory, std::vector<std::string>& warnings);

}  // namespace stowage

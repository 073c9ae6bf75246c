#pragma once

#include <span>

#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// Keeps only those nodes of the shortlist that some plan of the run adds, and names them new-1, new-2 and so
/// on. They stay in order, as the rehearsal of a loss breaks its ties by that.
void name_new_nodes(Run& run, const Snapshot& snapshot, std::span<const Provision> shortlist);

}  // namespace stowage

#pragma once

#include <span>

#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// Keeps only those nodes of the shortlist that some plan of the run adds, and numbers and names them in the
/// order of the plans. So the cheapest plan adds new-1, new-2 and so on.
void name_new_nodes(Run& run, const Snapshot& snapshot, std::span<const Provision> shortlist);

}  // namespace stowage

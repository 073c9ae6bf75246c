#pragma once

#include <string>

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// The snapshot as `settings.what_if` has it. A pod that has grown out of its node is Pending, as its
/// replacement would have to go elsewhere. Throws InputError for a workload that the snapshot lacks.
Snapshot with_assumed_sizes(Snapshot snapshot, const Settings& settings);

/// Why a plan that is a what-if cannot be carried out yet. Empty for any other, and once the sizes are live.
std::string sizes_awaited_by(const Plan& plan, const Snapshot& snapshot);

}  // namespace stowage

#pragma once

#include <optional>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "cluster/stuck.hpp"

namespace stowage {

/// None for a pod that is not Terminating, or is stopping normally.
std::optional<Stuck> stuck(const Snapshot& snapshot, const Limits& limits, const Pod& pod);

}  // namespace stowage

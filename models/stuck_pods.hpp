#pragma once

#include <optional>
#include <string>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// A Terminating pod that is not expected to go by itself.
struct Stuck {
  enum class Cause { dead_node, finalizer, overdue };

  Cause cause = Cause::overdue;

  /// Why it must not be cleared. Empty when it may be.
  std::string danger;
};

/// None for a pod that is not Terminating, or is stopping normally.
std::optional<Stuck> stuck(const Snapshot& snapshot, const Limits& limits, const Pod& pod);

}  // namespace stowage

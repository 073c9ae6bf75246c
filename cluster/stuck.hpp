#pragma once

#include <string>

namespace stowage {

/// A Terminating pod that is not expected to go by itself.
struct Stuck {
  enum class Cause { dead_node, finalizer, overdue };

  Cause cause = Cause::overdue;

  /// Why it must not be cleared. Empty when it may be.
  std::string danger;
};

}  // namespace stowage

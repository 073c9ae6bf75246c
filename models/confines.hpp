#pragma once

#include "models/node_set.hpp"

namespace stowage {

/// Narrows a problem to the emptying of some nodes. No other node is released.
struct Confines {
  NodeSet emptied;  ///< A cordon on these is taken for the start of that work, and so excuses nothing.
  NodeSet sources;  ///< Pods may leave only these.
  NodeSet targets;  ///< And go only to these.
};

}  // namespace stowage

#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage::service {

/// The other tools that add nodes or move pods, as far as a snapshot shows them.
struct Neighbours {
  explicit Neighbours(const Snapshot& snapshot);

  bool adds_nodes = false;
  std::vector<std::string> rivals;  ///< A warning for each that also consolidates, or may.
};

}  // namespace stowage::service

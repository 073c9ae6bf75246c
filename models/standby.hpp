#pragma once

#include <string>
#include <vector>

#include "cluster/resources.hpp"
#include "models/ids.hpp"

namespace stowage {

class Problem;

/// A node that our plans keep although it may end empty, because something that no plan can place will need
/// it. This is care, not a rule: Kubernetes would accept its release, and so does the verifier.
struct Standby {
  NodeId node = no_node;
  PodId pod = no_pod;  ///< The first pod that it is kept for, if any.
  std::string why;
  std::vector<Amount> room;  ///< By column: the requests to leave free on it.

  /// The pods that are expected to start there without a plan's help, so that no node is bought for them.
  std::vector<PodId> expected;
};

/// Reads all of the problem but its own standbys. Nodes that are kept anyway are chosen where they will do.
/// The result is sorted by node.
std::vector<Standby> choose_standbys(const Problem& problem);

}  // namespace stowage

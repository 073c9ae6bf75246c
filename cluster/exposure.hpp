#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace stowage {

/// The worst that the loss of one node, or of one zone, would do: the pods that could not be placed again on
/// the other kept nodes. It is the best of several greedy packings, so the true count is no higher.
struct Stranding {
  static constexpr std::size_t most_examples = 10;

  int pods = 0;
  std::string lost;                   ///< The node or the zone. Empty when no loss strands a pod.
  std::vector<std::string> examples;  ///< The first of those pods, by name.

  bool operator==(const Stranding&) const = default;
};

/// The harm that a plan does, and the harm that it leaves the cluster open to.
struct Exposure {
  int outages = 0;  ///< Workloads of which some wave stops every Ready pod before a new one is Ready.
  Stranding node;
  Stranding zone;  ///< Nodes of no known zone count as one zone.

  bool operator==(const Exposure&) const = default;
};

}  // namespace stowage

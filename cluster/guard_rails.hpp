#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cluster/hold.hpp"
#include "cluster/selector.hpp"

// The settings that bound what a plan may do. docs/configuration.md describes each field.

namespace stowage {

/// What the kept nodes must be able to lose.
enum class Survive { none, node, zone };

/// Replicas that do not exist yet, and for which the kept nodes must have room.
struct Growth {
  double share = 0;          ///< Of each workload's replicas: 0.2 is one more for every five.
  bool autoscalers = false;  ///< Up to each HorizontalPodAutoscaler's maxReplicas.

  bool operator==(const Growth&) const = default;
};

/// Some running pods. A pod must pass each part that is given, by matching any item of it.
struct PodScope {
  std::vector<std::string> namespaces;
  std::optional<Selector> selector;
  std::vector<std::string> pools;    ///< Of the node that it runs on.
  std::vector<std::string> volumes;  ///< The name of a volume in its spec, or of a claim.

  bool operator==(const PodScope&) const = default;
};

/// Grants some pods what `--allow` grants to all. With `pods.volumes`, the holds `empty-dir` and
/// `local-storage` are lifted for those volumes alone.
struct Lift {
  PodScope pods;
  std::set<Hold> holds;  ///< Only those that can be lifted.
  bool start_first = false;

  bool operator==(const Lift&) const = default;
};

/// At least `nodes` nodes that take pods are kept, or all of them where there are fewer. An empty `pool` or
/// `zone` counts all together, and "*" counts each by itself.
struct LeastNodes {
  std::string pool;
  std::string zone;
  int nodes = 0;

  bool operator==(const LeastNodes&) const = default;
};

/// 0 is no limit. Placing a Pending pod is no move.
struct WaveLimits {
  int moves = 0;
  int moves_per_node = 0;  ///< Those that leave a node and those that come to it, together.

  bool operator==(const WaveLimits&) const = default;
};

}  // namespace stowage

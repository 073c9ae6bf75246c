#pragma once

#include <string>
#include <vector>

#include "cluster/pod.hpp"

namespace stowage {

/// The most replicas that the jobs of one call may have together.
inline constexpr int max_replicas = 1'000'000;

/// New work: so many replicas of one pod.
struct Job {
  /// A listed job's `replicas` are all new. For the others, those that exist already count towards them.
  enum class Kind { listed, deployment, replica_set, stateful_set, batch_job, pod };

  std::string name;
  Kind kind = Kind::listed;
  int replicas = 1;

  /// What each replica is. Its `space` may be empty, and its name, node, UID, workload and controller are not
  /// read. Its claims are those that all replicas share.
  Pod pod;
  std::vector<std::string> claim_templates;  ///< A StatefulSet's. Each replica has a claim of each.

  std::string queue;  ///< A path, or a name that only one queue has. When empty, its pod's label decides.
  std::string label;  ///< The partition that it asks for. When empty, its pod's labels and selectors decide.
  bool gang = false;  ///< Placed whole or not at all.
  bool one_per_node = false;

  std::string manifest;  ///< The Kubernetes object that creates it, as JSON. May be empty.

  bool operator==(const Job&) const = default;
};

}  // namespace stowage

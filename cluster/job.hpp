#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/pod.hpp"

namespace stowage {

/// The most replicas that the jobs of one call may have together.
inline constexpr int max_replicas = 1'000'000;

/// The label by which pods of one group are known across clusters.
inline constexpr std::string_view group_label = "stowage/group";

/// Marks the pods of one cluster's part of a divided job. A Job is then created with only that many
/// completions.
inline constexpr std::string_view divided_label = "stowage/divided";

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

  /// Which clusters of a fleet it may go to. Empty lists allow all.
  struct Reach {
    std::vector<std::string> clusters;
    std::vector<std::string> regions;
    Selector cluster_selector;
    bool divisible = false;
    std::map<std::string, double> weights;  ///< By cluster, for a division. With none, it goes by room.
    std::string group;      ///< The jobs whose replicas are spread together. Empty for this one alone.
    std::string spread_by;  ///< The cluster label whose values are the domains. Empty makes each cluster one.
    int max_skew = 0;       ///< 0 for any.

    auto operator<=>(const Reach&) const = default;
  } reach;

  /// One of the jobs that a merged job runs.
  struct Part {
    std::string job;
    std::string image;
    std::vector<std::string> command;
    Resources requests;

    bool operator==(const Part&) const = default;
  };

  // Only a listed job has these.
  std::string image;
  std::vector<std::string> command;
  bool mergeable = false;
  std::vector<std::string> artifacts;
  std::vector<std::string> outputs;
  std::vector<Part> parts;

  std::string manifest;  ///< The Kubernetes object that creates it, as JSON. May be empty.

  bool operator==(const Job&) const = default;
};

}  // namespace stowage

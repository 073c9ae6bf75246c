#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cluster/catalog.hpp"
#include "cluster/grown.hpp"
#include "cluster/node.hpp"
#include "cluster/pod.hpp"
#include "cluster/queues.hpp"

namespace stowage {

/// A PodDisruptionBudget.
struct Budget {
  std::string name;  ///< "namespace/name".
  std::string space;
  std::optional<Selector> selector;
  int allowed = 0;  ///< The disruptions that it allows now.

  /// It is met, and only wants the replicas kept up, so a pod whose replacement is Ready may go.
  bool yields = false;

  bool operator==(const Budget&) const = default;
};

template <>
inline constexpr auto first_members<Budget> =
    std::tuple(&Budget::name, &Budget::space, &Budget::selector, &Budget::allowed);

/// A claim together with the volume that it is bound to.
struct Volume {
  std::string name;
  std::vector<NodeAffinity> reach;  ///< Its node affinity and its zone labels. A node must match each.
  std::string driver;               ///< The CSI driver, or empty.
  bool single_node = false;         ///< Can be attached to one node at a time only.

  bool operator==(const Volume&) const = default;
};

/// A node that holds a pod of `workload` holds at most `max_per_node` of `other`.
struct Colocation {
  std::string workload;
  std::string other;
  int max_per_node = 0;

  auto operator<=>(const Colocation&) const = default;
};

/// A pod that has Failed, and so holds nothing.
struct FailedPod {
  std::string name;
  std::string workload;  ///< Empty when unowned.
  std::string node;      ///< May be empty, or no longer listed.

  bool operator==(const FailedPod&) const = default;
};

/// The load expected in each period ahead. Every curve has `periods` entries.
struct Forecast {
  using Curves = std::map<std::string, std::vector<Amount>, std::less<>>;  ///< By resource.

  int periods = 1;
  std::map<std::string, Curves, std::less<>> workloads;  ///< For each replica.
  std::map<std::string, Curves, std::less<>> pods;       ///< Takes precedence over the pod's workload.
  std::map<std::string, Curves, std::less<>> nodes;      ///< Load that belongs to no pod, and stays.

  bool empty() const { return workloads.empty() && pods.empty() && nodes.empty(); }

  /// The curve of `pod` for `resource`, or null when its load is its request.
  const std::vector<Amount>* curve(const Pod& pod, std::string_view resource) const;
  bool operator==(const Forecast&) const = default;
};

/// A cluster at one moment. Nodes, pods and budgets are sorted by name, and names are unique. Absent
/// nodes, which no reader gives, follow the others in an order of their own.
struct Snapshot {
  /// YARN lists no containers: each node has one held pod that stands for all that it runs.
  enum class Source { kubernetes, csv, yarn };

  Source source = Source::kubernetes;
  Timestamp time = 0;  ///< The latest time that the input records as past.
  std::vector<Node> nodes;
  std::vector<Pod> pods;  ///< Without finished pods. A pod's node, if it has one, is in `nodes`.
  std::vector<Budget> budgets;
  std::map<std::string, Volume, std::less<>> volumes;     ///< By claim, "namespace/name". Bound claims only.
  std::map<std::string, Labels, std::less<>> namespaces;  ///< Their labels.
  std::vector<Colocation> colocations;
  Forecast forecast;
  std::vector<Alert> alerts;      ///< Those that name no node.
  std::vector<FailedPod> failed;  ///< Sorted by name.
  std::vector<QueueUse> queue_use;
  QuotaAmounts quota_room;  ///< What each quota has left.

  /// How far HorizontalPodAutoscalers may scale, by their target, as "shop/Deployment/web".
  std::map<std::string, int, std::less<>> max_replicas;

  std::vector<InstanceType> catalog;  ///< Sorted by name. With one, `optimize` may add nodes.
  std::vector<NodePool> node_pools;   ///< Sorted by name.

  /// The pod that each DaemonSet would make for a new node, named as the DaemonSet. Sorted by name.
  std::vector<Pod> daemon_sets;

  /// The position of a node or pod by its name, in logarithmic time.
  std::optional<int> find_node(std::string_view name) const;
  std::optional<int> find_pod(std::string_view name) const;
  bool operator==(const Snapshot&) const = default;
};

}  // namespace stowage

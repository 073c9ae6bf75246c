#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cluster/constraints.hpp"
#include "cluster/resources.hpp"

namespace stowage {

/// Seconds since 1970, in UTC.
using Timestamp = std::int64_t;

/// What would recreate a pod. Every pod of a CSV cluster has `other`.
enum class Controller { none, replica_set, stateful_set, job, other };

/// A volume of a pod's spec, other than those that only project configuration into it.
struct PodVolume {
  /// The first two hold data on the node's disk that is not marked expendable.
  enum class Kind { empty_dir, host_path, other };

  std::string name;
  Kind kind = Kind::other;

  bool operator==(const PodVolume&) const = default;
};

/// Amounts under ResourceQuotas, each named by its quota and resource, as "shop/compute requests.cpu".
using QuotaAmounts = std::map<std::string, Amount, std::less<>>;

struct Pod {
  std::string name;   ///< As plans give it: "namespace/name", or the plain name in a CSV cluster.
  std::string space;  ///< The namespace. Empty in a CSV cluster.
  std::string uid;
  std::string node;  ///< Empty when it has none.

  /// Its direct controller: "namespace/Kind/name", or the plain name in a CSV cluster. Empty when unowned.
  std::string workload;
  Controller controller = Controller::none;

  Labels labels;
  Resources requests;  ///< What the scheduler counts. On Kubernetes that includes one of "pods".
  Constraints constraints;
  std::vector<std::string> claims;  ///< Its volume claims, as "namespace/name".
  std::int32_t priority = 0;

  bool ready = true;
  int restarts = 0;
  std::int64_t start_up_seconds = 0;  ///< From being scheduled to being Ready. 0 when unknown.

  std::optional<Timestamp> deleted;     ///< When its deletion was asked for. Set means Terminating.
  std::int64_t grace_seconds = 0;       ///< How long from `deleted` it may take to stop.
  std::vector<std::string> finalizers;  ///< Without those that Kubernetes itself removes promptly.

  bool node_bound = false;  ///< A DaemonSet's pod, or a static one.
  bool opted_out = false;   ///< Marked not to be disrupted.
  std::optional<Timestamp> opted_out_until;
  bool safe_to_evict = false;  ///< Marked so, which lifts most of the holds that `--allow` can.
  bool local_storage = false;  ///< Has data on its node that is not marked expendable.

  /// The scheduling features that it uses and Stowage does not model, such as "scheduling gate".
  std::vector<std::string> unsupported;

  /// "group/Kind" of what governs it, if that is not known to replace an evicted pod with an equal one.
  std::string unknown_controller;
  bool runs_once = false;         ///< Is not restarted when it ends, although it is no Job's.
  bool short_of_members = false;  ///< Its StatefulSet lacks a pod altogether.
  bool serves_pool = false;       ///< Its DaemonSet serves the host's ports from a pool of its own.

  // What it needs of a node, where some node may lack it.
  std::vector<std::string> drivers;   ///< The CSI drivers of its inline volumes.
  std::vector<std::string> features;  ///< Declared features.
  std::string os;                     ///< For a pod with no node. Empty when its spec names none.

  std::vector<PodVolume> volumes;

  /// Its Deployment lets a replacement run beside it, and its Services would keep it meanwhile.
  bool may_start_first = false;
  std::string why_not_first;  ///< For a Deployment's pod that may not.
  QuotaAmounts quota_use;     ///< What that replacement would take.

  bool terminating() const { return deleted.has_value(); }
  bool pending() const { return node.empty() && !terminating(); }
  bool operator==(const Pod&) const = default;
};

}  // namespace stowage

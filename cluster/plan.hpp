#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/creation.hpp"
#include "cluster/exposure.hpp"
#include "cluster/grown.hpp"
#include "cluster/objectives.hpp"
#include "cluster/settings.hpp"

namespace stowage {

struct Move {
  std::string pod;
  std::string from;  ///< Empty for a Pending pod.
  std::string to;
  std::string uid;       ///< The pod's UID in the snapshot. Empty when unknown.
  std::string workload;  ///< Empty when unknown.

  /// The new pod starts beside the old one, which stops once the new one is Ready.
  bool start_first = false;

  bool operator==(const Move&) const = default;
};

/// Its pods are evicted together, but for those that start first, and then placed in the order listed.
using Wave = std::vector<Move>;

/// Why a node cannot be released.
struct Blocker {
  std::string node;
  std::string pod;     ///< Empty when the cause is the node's own.
  std::string reason;  ///< A hold's name, or a cause such as "control-plane".
  std::string detail;  ///< May be empty.

  bool operator==(const Blocker&) const = default;
};

/// How many pods of a workload a node holds, Terminating ones apart.
struct ReplicaCount {
  std::string workload;
  std::string node;
  int count = 0;

  bool operator==(const ReplicaCount&) const = default;
};

/// What to do, in names. docs/plans.md describes the file.
struct Plan {
  Objectives objectives;
  std::vector<std::string> cleanup;
  std::vector<Wave> waves;
  std::vector<std::string> release;

  std::optional<Settings> settings;  ///< What it was made under. A plan written by hand may have none.
  std::string fingerprint;           ///< Of the snapshot that it was made for. May be empty.

  /// For the reader. The verifier trusts none of it.
  struct Notes {
    std::vector<std::string> left_pending;
    std::vector<std::string> left_on_fatal_nodes;
    std::vector<std::string> under_floor;  ///< Kept nodes.
    std::vector<Blocker> blockers;

    std::optional<Exposure> exposure;  ///< Release 0.1 and plans written by hand give none.
    std::vector<std::string> outages;  ///< The workloads that go down, as "shop/Deployment/web".
    std::vector<std::string> excused;  ///< Pods that `Settings::survive` cannot protect today either.
    std::optional<Purchase> purchase;  ///< None when it adds no node.

    bool operator==(const Notes&) const = default;
  } notes;

  std::vector<Creation> creates;

  // What makes it guidance for later placement, after its pods have been renamed. Either may be empty.
  std::vector<std::string> kept;
  std::vector<ReplicaCount> replicas;  ///< At the end, wherever a running pod leaves or arrives.

  std::vector<Provision> provision;

  bool operator==(const Plan&) const = default;
};

template <>
inline constexpr auto first_members<Plan> =
    std::tuple(&Plan::objectives, &Plan::cleanup, &Plan::waves, &Plan::release, &Plan::settings,
               &Plan::fingerprint, &Plan::notes, &Plan::creates, &Plan::kept, &Plan::replicas);

template <>
inline constexpr auto first_members<Move> =
    std::tuple(&Move::pod, &Move::from, &Move::to, &Move::uid, &Move::workload);

template <>
inline constexpr auto first_members<Plan::Notes> =
    std::tuple(&Plan::Notes::left_pending, &Plan::Notes::left_on_fatal_nodes, &Plan::Notes::under_floor,
               &Plan::Notes::blockers);

}  // namespace stowage

#pragma once

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// How the system behind a snapshot behaves. Code above formats/ asks these, and never which system it is.
struct Traits {
  /// Pods have namespaces and controllers, and take one of a node's "pods".
  bool has_namespaces = false;

  /// Requests may pass a node's allocatable, by `limits.overcommit`.
  bool overcommits = false;

  /// Its scheduler would refuse such a placement, so a config that asks for one gets a warning.
  bool rejects_overcommit = false;

  /// A node that is over its limit in one resource still takes pods that ask for none of that.
  bool checks_only_requested = false;

  /// A pod with no node is a replica that is down, and not work to come.
  bool pending_is_down = false;

  /// If not, each node has one held pod that stands for all that it runs.
  bool lists_pods = true;

  /// The system names each node's partition itself.
  bool has_own_partitions = false;

  /// Queues' amounts are whole cores and whole MiB.
  bool rounds_queue_amounts = false;

  /// What it runs may be VMs, which move without a restart.
  bool migrates = false;
};

/// They follow from `Snapshot::source`, which readers and programs set.
constexpr Traits traits_of(const Snapshot& snapshot) {
  switch (snapshot.source) {
    case Snapshot::Source::kubernetes:
      return {.has_namespaces = true,
              .rejects_overcommit = true,
              .checks_only_requested = true,
              .pending_is_down = true};
    case Snapshot::Source::csv:
      return {.overcommits = true, .migrates = true};
    case Snapshot::Source::yarn:
      return {.lists_pods = false, .has_own_partitions = true, .rounds_queue_amounts = true};
  }
  return {};
}

/// The most requests on a node, as a share of its allocatable.
inline double request_share(const Snapshot& snapshot, const Limits& limits, ResourceKind kind) {
  return traits_of(snapshot).overcommits ? limits.overcommit.of(kind, 1) : 1;
}

}  // namespace stowage

#pragma once

#include <vector>

#include "cluster/snapshot.hpp"
#include "models/host_needs.hpp"
#include "models/ids.hpp"
#include "models/queues/tenant.hpp"

namespace stowage {

class Tenancy;

/// Pods that no rule and no objective of a placement can tell apart.
struct PodClass {
  const Pod* example = nullptr;
  Constraints constraints;  ///< The example's, without a running DaemonSet pod's tie to its node.
  int workload = -1;        ///< -1 when unowned.
  int pods = 0;
  bool node_bound = false;
  bool terminating = false;  ///< Also set for ghosts.
  bool movable = false;      ///< Some pod of it can be moved or placed.
  int eligible = 0;          ///< Which of the problem's node sets passes its fixed rules.
  std::vector<int> budgets;  ///< Those that select it.
  Tenant tenant;
  HostNeeds needs;
  int stand_ins = 0;      ///< Old copies and future replicas, which are not among its `pods`.
  bool outgoing = false;  ///< Old copies. They count as Terminating, but keep their place in spread counts.

  /// Whether such a pod keeps its node from being released.
  bool needs_node() const { return !node_bound && !terminating; }
};

/// Groups the snapshot's pods, and writes each one's class to `class_of`. Sets neither `movable`, `eligible`
/// nor `budgets`. Workloads are numbered from 0 without gaps.
std::vector<PodClass> classify(const Snapshot& snapshot, const Tenancy& tenancy, const HostNeedsFinder& needs,
                               std::vector<ClassId>& class_of);

}  // namespace stowage

#pragma once

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// The plan with each new node that has come under its real name, and with only the others left in
/// `provision`. A node of the snapshot is taken for one when the plan does not know it, and it has the type,
/// zone, pool and way of paying that were asked for. Among several, the workloads that they run decide.
///
/// A plan that does not list its kept nodes cannot tell a new node from an old one, so only its own names
/// count.
Plan with_arrived_nodes(const Snapshot& snapshot, Plan plan);

}  // namespace stowage

#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

// Harm that breaks no rule, but that the cluster's changes have added to a plan since it was approved.

namespace stowage {

/// Those of the outages that the approved plan does not name. None for a plan that does not count its
/// outages.
std::vector<std::string> unapproved(const Plan& approved, std::vector<std::string> outages);

/// Says which such workloads the rest of a plan would take down.
std::optional<std::string> further_outage(const Snapshot& snapshot, const Settings& settings,
                                          const Plan& approved, const Plan& rest);

void take_cordon_off(Snapshot& snapshot, const std::string& node);

/// The cordoned nodes without which a Pending pod has no place, each with such a pod. It passes over the pods
/// with these UIDs, and those that `rest` places.
std::vector<Blocker> nodes_needed_by_pending_pods(const Snapshot& snapshot, const Settings& settings,
                                                  const std::set<std::string>& cordoned, const Plan& rest,
                                                  const std::set<std::string>& known_uids);

}  // namespace stowage

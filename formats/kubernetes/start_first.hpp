#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/pod_object.hpp"
#include "formats/kubernetes/surroundings.hpp"

// A move that starts first takes the template hash off the old pod, so that its ReplicaSet makes a new one.
// That is safe only where nothing else turns on the label, and two copies of the pod may run at once.

namespace stowage {

/// A snapshot file says so, in a warning, when a kind that could forbid starting first could not be listed.
/// The reader goes by these words, so files that are stored depend on them.
inline constexpr std::string_view none_starts_first = "no pod can start first";

/// The `why_not_first` of a pod whose Deployment was not read.
inline constexpr std::string_view deployment_not_listed = "its Deployment is not in the snapshot";

/// Whether a PodDisruptionBudget is met, and only wants the replicas kept up. False when that cannot be told.
bool budget_yields(Field object);

/// Says of each pod of a Deployment whether it may start first, and what that would take of quotas. `details`
/// has an entry for each of the snapshot's pods, and `warnings` are those of the input.
void judge_starting_first(const Surroundings& surroundings, std::span<const PodDetails> details,
                          std::span<const std::string> warnings, Snapshot& snapshot);

}  // namespace stowage

#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/kind.hpp"

// What a dump lacks must make no pod freer to move. Each of these warns, and says what to add.

namespace stowage {

/// Gives each pod's unlisted namespace the one label that every namespace has. Where a required term selects
/// namespaces by other labels, anti-affinity takes in the unlisted ones, and affinity holds its pod.
void make_up_for_namespaces(Snapshot& snapshot, std::vector<std::string>& warnings);

/// Also holds each pod whose anti-affinity or hard spread turns on where those pods are.
void leave_out_pods_on_unlisted_nodes(Snapshot& snapshot, std::vector<std::string>& warnings);

inline constexpr std::string_view waits_for_an_earlier_pod =
    "a StatefulSet with an earlier pod that is not Ready";

/// Unless it is Parallel, which a dump does not show, such a StatefulSet would not replace a later pod. So
/// those are held, with the feature above, unless they are marked safe to evict.
void hold_pods_behind_unready_ones(Snapshot& snapshot);

void warn_of_missing_kinds(const Snapshot& snapshot, const std::set<ObjectKind>& listed,
                           std::vector<std::string>& warnings);

}  // namespace stowage

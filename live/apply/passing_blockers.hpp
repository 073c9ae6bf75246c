#pragma once

#include <set>
#include <string>
#include <vector>

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// The reason of a blocker whose workload an apply tried to move, and could not.
inline constexpr const char* failed_move_reason = "failed";

/// The nodes of which every blocker may pass by itself: a Job ends, a rollout completes, or a pod becomes
/// Ready.
std::set<std::string> nodes_worth_waiting_for(const Snapshot& snapshot, const std::vector<Blocker>& blockers);

}  // namespace stowage

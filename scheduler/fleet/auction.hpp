#pragma once

#include <span>

#include "scheduler/fleet/member.hpp"

namespace stowage {

/// What health and topology say of a cluster, whatever its room.
ClusterVerdict verdict_by_place(const Job& job, const Member& member);

/// Decides where one job goes, and books it there.
Decision hold_auction(const Job& job, std::span<Member* const> members, const DispatchPolicy& policy);

}  // namespace stowage

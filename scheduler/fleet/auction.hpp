#pragma once

#include <span>

#include "scheduler/fleet/member.hpp"

namespace stowage {

/// Decides where one job goes, and books it there.
Decision hold_auction(const Job& job, std::span<Member* const> members, const DispatchPolicy& policy);

}  // namespace stowage

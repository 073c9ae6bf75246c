#pragma once

#include <span>
#include <string_view>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

inline constexpr std::string_view start_first_notice =
    "`--allow start-first`, a part of `--profile production`, moves a Deployment's pod without taking it "
    "down.";

/// Adds why nodes cannot be released, and the `--allow` that may free some. Adds nothing when none is
/// blocked.
void add_blockers(Page& page, const Snapshot& snapshot, std::span<const Blocker> blockers);

/// The blocking pod, if it is held only so that it keeps serving, as it would in a move that starts first.
const Pod* pod_held_for_uptime(const Snapshot& snapshot, const Blocker& blocker);

Json blocker_json(const Blocker& blocker);

}  // namespace stowage

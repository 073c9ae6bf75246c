#pragma once

#include <span>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "cluster/plan.hpp"

namespace stowage {

/// Adds why nodes cannot be released, and the `--allow` that may free some. Adds nothing when none is
/// blocked.
void add_blockers(Page& page, std::span<const Blocker> blockers);

Json blocker_json(const Blocker& blocker);

}  // namespace stowage

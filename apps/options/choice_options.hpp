#pragma once

#include "apps/cli/command.hpp"
#include "cluster/choice.hpp"

// What every subcommand that chooses among plans takes.

namespace stowage {

inline const Option limit_option{
    .name = "--limit",
    .value = "NAME=WORST,...",
    .help =
        "Consider only plans within these limits on objectives or moves, such as "
        "occupancy=today,resource=today-10%,quality=0.9,moves=50. resource is the price per hour, unless "
        "written like 4000/month. none lifts a config's",
    .repeats = true};

/// `limits`, with those that --limit names replaced.
ChoiceLimits with_given_limits(ChoiceLimits limits, const Arguments& arguments);

}  // namespace stowage

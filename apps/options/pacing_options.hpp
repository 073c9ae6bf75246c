#pragma once

#include <vector>

#include "apps/cli/command.hpp"
#include "live/apply.hpp"

namespace stowage {

/// Those of `apply` that say how fast to go, when to stop, and whether to plan again.
std::vector<Option> pacing_options();
void read_pacing(const Arguments& arguments, ApplyOptions& options);

}  // namespace stowage

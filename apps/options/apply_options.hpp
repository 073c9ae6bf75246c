#pragma once

#include <vector>

#include "apps/cli/command.hpp"
#include "live/apply.hpp"

namespace stowage {

/// Those that say which cluster, how to steer and how long to wait.
std::vector<Option> apply_options();
ApplyOptions apply_options_of(const Arguments& arguments);

/// Those that say what adds and removes nodes.
std::vector<Option> provider_options();
ProviderOptions provider_options_of(const Arguments& arguments);

}  // namespace stowage

#pragma once

#include "apps/cli/command.hpp"
#include "service/loop/loop_policy.hpp"

// What keeps a loop calm, for `operate` and `serve --consolidate`.

namespace stowage {

std::vector<Option> loop_options();

/// Its interval and its mode are the caller's to set.
service::LoopPolicy loop_policy_of(const Arguments& arguments);

}  // namespace stowage

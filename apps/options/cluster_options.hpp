#pragma once

#include <vector>

#include "apps/cli/command.hpp"
#include "live/connection.hpp"

// What every subcommand that talks to a cluster takes.

namespace stowage {

/// --kubeconfig and --context.
std::vector<Option> connection_options();

Connection connection_of(const Arguments& arguments);

}  // namespace stowage

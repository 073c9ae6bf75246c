#pragma once

#include <vector>

#include "apps/cli/command.hpp"
#include "service/client/service_client.hpp"

// What every subcommand that talks to the service takes.

namespace stowage {

/// A subcommand's `own` options, then --server, --token-file and --ca.
std::vector<Option> with_service_options(std::vector<Option> own);

ServiceAccess service_access_of(const Arguments& arguments);

}  // namespace stowage

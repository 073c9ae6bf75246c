#pragma once

#include "apps/cli/command.hpp"
#include "service/http/server.hpp"

// Where `serve` and `operate` listen, and who may call them.

namespace stowage {

std::vector<Option> server_options();

/// Both throw InputError.
service::Listening listening_of(const Arguments& arguments);
service::Access access_of(const Arguments& arguments);

/// Prints the address, and warns if tokens would cross a network in the clear.
void announce(const service::HttpServer& server, const service::Listening& where);

}  // namespace stowage

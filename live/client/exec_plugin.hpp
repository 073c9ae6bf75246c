#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "live/client/http.hpp"

namespace stowage {

/// A program that prints credentials, such as `aws eks get-token`.
struct ExecPlugin {
  std::string command;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  std::string api_version;
  std::string install_hint;
  std::string cluster_info;  ///< JSON, if it asked for that.
  bool may_ask = true;       ///< Whether it gets the terminal, when there is one.
  bool must_ask = false;
  std::chrono::milliseconds time_limit = std::chrono::minutes(1);  ///< Five times this with a terminal.
  Location origin;
};

struct IssuedIdentity {
  HttpIdentity identity;
  std::chrono::sys_seconds expiry = std::chrono::sys_seconds::max();
};

/// For messages: "the credential plugin aws".
std::string plugin_name(const ExecPlugin& plugin);

/// Throws ApiError with status 0 when it fails or hangs, as it may in an outage, and InputError when it
/// cannot be run or prints no credential. Neither quotes its arguments or its output.
IssuedIdentity run_exec_plugin(const ExecPlugin& plugin, const std::stop_token& stop = {});

}  // namespace stowage

#pragma once

#include <string>

#include "live/client/exec_plugin.hpp"

namespace stowage {

/// Holds a plugin to the `credentialPluginPolicy` of $KUBERC or ~/.kube/kuberc, as kubectl does from 1.35 on.
/// Returns the command to run, which is the path that was checked where there is an allow-list. Throws
/// InputError when the plugin is not allowed, or when the policy cannot be read.
std::string allowed_command(const ExecPlugin& plugin);

}  // namespace stowage

#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "live/client/exec_plugin.hpp"
#include "live/client/http.hpp"
#include "live/connection.hpp"

namespace stowage {

/// A credential that is given in place, or in a file that may be rotated. The file wins.
struct SecretSource {
  std::string text;
  std::filesystem::path file;
  Location origin;  ///< Of the file's name.

  bool given() const { return !text.empty() || !file.empty(); }
};

/// All that one context of a kubeconfig says.
struct ClusterAccess {
  std::string context;
  HttpEndpoint endpoint;
  SecretSource token;
  SecretSource certificate;
  SecretSource key;
  std::optional<ExecPlugin> plugin;  ///< Only without a token or a certificate.
  HttpHeaders impersonation;
};

inline constexpr std::string_view service_account_folder = "/var/run/secrets/kubernetes.io/serviceaccount";

/// Finds and merges kubeconfigs as kubectl does, and without any falls back to the pod's service account.
/// Throws InputError, which quotes no value but the names of contexts, clusters and users.
ClusterAccess find_cluster_access(const Connection& connection,
                                  const std::filesystem::path& service_account = service_account_folder);

}  // namespace stowage

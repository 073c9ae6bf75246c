#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "live/connection.hpp"

namespace stowage {

/// Where the history of pods' usage comes from.
struct PrometheusSource {
  std::string url;
  std::string token;                  ///< A bearer token, if one is needed.
  std::filesystem::path token_file;   ///< Takes precedence over `token`.
  std::filesystem::path authorities;  ///< A PEM file to trust instead of the system's.
  std::string matchers;               ///< More label matchers for the queries: `cluster="prod"`.
  std::chrono::seconds history = std::chrono::days(7);
  std::chrono::seconds step = std::chrono::minutes(5);
};

/// What a hosted Prometheus may need besides a bearer token. At most one of `user`, `sigv4`, an Authorization
/// header and PrometheusSource::token_file may be given, and any of them takes precedence over its `token`.
struct PrometheusAccess {
  std::vector<std::string> headers;   ///< Those that are no secret: "X-Scope-OrgID: team-a".
  std::filesystem::path header_file;  ///< Secret ones, one a line.
  std::string user;                   ///< For basic authentication.
  std::string password;
  std::filesystem::path password_file;  ///< Takes precedence over `password`.
  bool sigv4 = false;                   ///< Signs queries for Amazon, with the keys in the AWS_ variables.
};

struct SnapshotOptions {
  bool metrics = true;  ///< Whether to ask metrics.k8s.io.
  std::optional<PrometheusSource> prometheus;
};

struct SnapshotSummary {
  std::string context;
  std::size_t nodes = 0;
  std::size_t pods = 0;
  std::size_t pods_with_history = 0;  ///< They may be gone by now.
  std::size_t pods_with_sample = 0;   ///< Those of which metrics.k8s.io told something that history did not.
  std::vector<std::string> warnings;  ///< What was left out. The file has them too.
};

/// Writes what planning needs of a live cluster, and nothing else, for `read_snapshot`. The file is written
/// atomically, once all is in hand, and gzipped if its name ends in .gz. Until then it is held
/// compressed. Throws ApiError and InputError.
SnapshotSummary take_snapshot(const Connection& connection, const SnapshotOptions& options,
                              const std::filesystem::path& file);

/// The same, with a way into a hosted Prometheus.
SnapshotSummary take_snapshot_with_access(const Connection& connection, const SnapshotOptions& options,
                                          const PrometheusAccess& access, const std::filesystem::path& file);

}  // namespace stowage

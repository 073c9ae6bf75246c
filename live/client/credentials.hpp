#pragma once

#include <mutex>

#include "live/client/kubeconfig.hpp"

namespace stowage {

/// Keeps a context's credentials in memory, and fresh: files are read again each minute, and a plugin is run
/// again when what it gave expires. Threads may share it.
class Credentials {
 public:
  /// Reads any files, but runs no plugin yet. `access` must outlive it.
  explicit Credentials(const ClusterAccess& access);

  HttpIdentity current(const std::stop_token& stop);

  /// After the server refused `refused`. The result is the same when there is nothing newer.
  HttpIdentity renewed(const HttpIdentity& refused, const std::stop_token& stop);

 private:
  std::unique_lock<std::mutex> lock(const std::stop_token& stop);
  void load(const std::stop_token& stop);

  const ClusterAccess& access_;
  std::mutex mutex_;
  IssuedIdentity held_{.expiry = {}};
};

}  // namespace stowage

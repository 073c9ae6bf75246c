#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "live/apply/cluster_cache.hpp"

namespace stowage {

/// The one cache behind the agent's reports and its applies, which run on different threads.
class SharedCache {
 public:
  explicit SharedCache(Connection connection, ClusterCache::Use use = ClusterCache::Use::states_and_files)
      : connection_(std::move(connection)), use_(use) {}

  /// Throws InputError for a bad kubeconfig.
  std::shared_ptr<ClusterCache> get() {
    const std::scoped_lock lock(mutex_);
    if (!cache_) cache_ = std::make_shared<ClusterCache>(connection_, use_);
    return cache_;
  }

  /// The next `get` reads the kubeconfig again, and starts with nothing.
  void drop() {
    const std::scoped_lock lock(mutex_);
    cache_.reset();
  }

 private:
  const Connection connection_;
  const ClusterCache::Use use_;
  std::mutex mutex_;
  std::shared_ptr<ClusterCache> cache_;
};

}  // namespace stowage

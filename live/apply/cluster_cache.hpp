#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "live/apply.hpp"
#include "live/apply/object_store.hpp"
#include "live/client/watcher.hpp"
#include "live/snapshot/draft.hpp"

namespace stowage {

/// The cluster at one moment.
struct LiveState {
  Snapshot snapshot;
  std::map<std::string, BudgetStatus> budgets;  ///< By name.
  std::set<std::string> marked_nodes;           ///< By us, for autoscalers. The snapshot lacks those marks.
  std::vector<std::string> warnings;
};

/// The objects that a snapshot is made from, kept so that each version of one is fetched and parsed once.
/// Threads may share it.
class ClusterCache {
 public:
  /// To write snapshot files, it must keep each object's text after parsing it.
  enum class Use { states, states_and_files };

  /// To prove the objects current takes a listing of their versions. What watches have told takes no request,
  /// and will do for a plan, which an apply verifies again.
  enum class Freshness { proven, watched };

  /// Asks for nothing yet. Throws InputError for a bad kubeconfig.
  explicit ClusterCache(const Connection& connection, Use use = Use::states);

  const KubeClient& client() const { return client_; }

  /// The cluster as it is now. But for our marks, the snapshot equals that of a file from `stowage snapshot`.
  /// It has no usage. Throws ApiError and InputError.
  LiveState read(Freshness freshness = Freshness::proven);

  /// Adds the objects as they are now, with our marks. Needs `states_and_files`. Throws ApiError.
  void add_to(SnapshotDraft& draft);

  /// See ObjectStore::subscribe.
  std::unique_ptr<ObjectStore::Subscription> subscribe_to_pods(const Watcher::Handler& handler);

 private:
  ObjectStore& store_of(const Collection& collection);
  std::vector<ObjectStore*> refresh(const std::function<void(const std::string&)>& warn,
                                    void (ObjectStore::*update)() = &ObjectStore::refresh);
  std::vector<ObjectStore*> follow(const std::function<void(const std::string&)>& warn);

  const KubeClient client_;
  const Use use_;
  std::mutex mutex_;
  std::map<std::string, ObjectStore> stores_;  ///< By path.
  std::vector<ObjectStore*> followed_;
  std::chrono::steady_clock::time_point kinds_sought_;
};

/// As `apply_plan`, on the cache's cluster whatever `options.connection` says.
ApplyReport apply_with_cache(const Plan& plan, const ApplyOptions& options, ClusterCache& cache);

}  // namespace stowage

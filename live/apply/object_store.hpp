#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/kubernetes/inventory.hpp"
#include "live/client/watcher.hpp"
#include "live/snapshot/collections.hpp"

namespace stowage {

/// A disruption budget's figures, which a snapshot does not keep.
struct BudgetStatus {
  int allowed_now = 0;
  int allowed_when_healthy = 0;
};

BudgetStatus budget_status(const nlohmann::json& budget);

/// One version of an object.
struct StoredObject {
  std::string version;
  std::string item;           ///< As a snapshot file has it. Empty when it is of no use, or was let go.
  std::string unmarked_item;  ///< For a node with our marks for autoscalers: the same without them.
  BudgetStatus budget;
  std::unique_ptr<ParsedObject> parsed;  ///< Null until it is first needed.
};

/// The objects of one collection. A watch can lag by any time and give no sign of it, so it only delivers
/// versions of objects ahead of need. For `refresh`, which objects exist, and at which version, is taken from
/// a listing.
class ObjectStore {
 public:
  using Objects = std::map<std::string, StoredObject>;  ///< By name, after the namespace if there is one.

  /// A share in the watch, for as long as this lives. The store must outlive it.
  class Subscription {
   public:
    explicit Subscription(ObjectStore& store) : store_(store) {}
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;
    ~Subscription();

    std::optional<ApiError> trouble() const { return store_.watcher_->trouble(); }

   private:
    ObjectStore& store_;
  };

  /// The client must outlive it.
  ObjectStore(const KubeClient& client, const Collection& collection);

  const Collection& collection() const { return collection_; }

  /// Makes `objects` hold all that had happened when it was called. Throws ApiError.
  void refresh();

  /// Makes `objects` hold all that the watch has told, which may lag. It lists only when there is no unbroken
  /// watch. Throws ApiError.
  void follow();

  /// They change only in `refresh`, `follow` and `subscribe`.
  Objects& objects() { return objects_; }

  /// Gives the handler a fresh listing, and then all that the watch tells. One at a time. The handler must
  /// have all its functions, and leave each object whole. Throws ApiError.
  std::unique_ptr<Subscription> subscribe(const Watcher::Handler& handler);

 private:
  StoredObject stored(nlohmann::json& object) const;
  std::string list_whole(const Watcher::Handler* listener = nullptr);
  bool list_by_name(const std::vector<std::string>& names);
  std::string keep_what_is_current(std::vector<std::string>& missing);
  bool may_watch();
  void watch_from(const std::string& version);

  const KubeClient& client_;
  const Collection collection_;
  Objects objects_;
  bool listed_ = false;
  bool is_torn_ = false;  ///< A refresh failed half-way.
  std::optional<bool> may_watch_;

  std::mutex mutex_;  ///< For these four, which the watcher's thread uses.
  Objects delivered_;
  std::set<std::string> removed_;
  bool has_gap_ = false;  ///< The watch has begun again, and may have missed a removal.
  std::optional<Watcher::Handler> subscriber_;

  std::optional<Watcher> watcher_;  ///< Last, so that it stops first.
};

}  // namespace stowage

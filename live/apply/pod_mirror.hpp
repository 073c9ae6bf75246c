#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "live/apply/cluster_cache.hpp"
#include "live/apply/patient_api.hpp"
#include "live/apply/pod_view.hpp"

namespace stowage {

/// The cluster's pods, as a watch reports them. A watch can lag by any time and give no sign of it, so what
/// the mirror shows has happened, but what it lacks may have happened too: only `refresh` rules that out. It
/// changes only inside `catch_up` and `refresh`, until which pointers stay valid.
class PodMirror {
 public:
  /// Returns once all pods are listed. It shares the cache's watch. Both must outlive it.
  PodMirror(const PatientApi& api, ClusterCache& cache);

  /// Takes in what has happened, waiting up to `pause` if nothing has. False while the watch is down, and
  /// throws ApiError when that has outlasted the API's patience.
  bool catch_up(Seconds pause = Seconds(0.1));

  /// Lists the pods of one family as they are now. Older news of them from the watch is then passed over.
  /// `selector` is a label selector that they all match, and may be empty. Throws ApiError.
  void refresh(const PatientApi& api, const PodView& relative, const std::string& selector);

  const PodView* find(const std::string& uid) const;
  const PodView* named(const std::string& name) const;

  /// Those of a workload or a family.
  std::vector<const PodView*> of(const std::string& workload) const;
  std::vector<const PodView*> gated() const;
  const std::unordered_map<std::string, PodView>& all() const { return pods_; }

 private:
  struct Event {
    enum class Kind { cleared, changed, removed } kind;
    PodView pod;
    std::uint64_t version = 0;  ///< The resourceVersion at which it held. 0 when that is no number.
  };

  Watcher::Handler handler();
  void post(std::vector<Event> events);
  void forget(const std::string& uid);
  void keep(PodView view);
  bool knows_better(const PodView& pod, std::uint64_t version) const;
  void take(Event event);

  const PatientApi& api_;
  std::unordered_map<std::string, PodView> pods_;  ///< By UID.
  std::unordered_map<std::string, std::string> by_name_;
  std::unordered_map<std::string, std::set<std::string>> by_workload_;
  std::set<std::string> gated_;
  std::unordered_map<std::string, std::uint64_t> refreshed_at_;  ///< A resourceVersion, by family.
  std::optional<Moment> down_since_;

  std::vector<Event> listing_;  ///< The watcher's thread's own.
  std::mutex mutex_;
  std::condition_variable news_;
  std::vector<Event> events_;
  std::unique_ptr<ObjectStore::Subscription> watch_;  ///< Last, so that it ends first.
};

}  // namespace stowage

#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "live/apply/patient_api.hpp"
#include "live/apply/pod_view.hpp"
#include "live/client/watcher.hpp"

namespace stowage {

/// The cluster's pods, as a watch reports them. It changes only inside `catch_up`, until which pointers stay
/// valid.
class PodMirror {
 public:
  /// Returns once all pods are listed. The API must outlive it.
  explicit PodMirror(const PatientApi& api);

  /// Takes in what has happened, waiting a moment if nothing has. False while the watch is down, and throws
  /// ApiError when that has outlasted the API's patience.
  bool catch_up();

  const PodView* find(const std::string& uid) const;
  const PodView* named(const std::string& name) const;

  /// Those of a workload or a Deployment.
  std::vector<const PodView*> of(const std::string& workload) const;
  std::vector<const PodView*> gated() const;
  const std::unordered_map<std::string, PodView>& all() const { return pods_; }

 private:
  struct Event {
    enum class Kind { cleared, changed, removed } kind;
    PodView pod;
  };

  Watcher::Handler handler();
  void post(std::vector<Event> events);
  void forget(const std::string& uid);
  void take(Event event);

  const PatientApi& api_;
  std::unordered_map<std::string, PodView> pods_;  ///< By UID.
  std::unordered_map<std::string, std::string> by_name_;
  std::unordered_map<std::string, std::set<std::string>> by_workload_;
  std::set<std::string> gated_;
  bool listed_ = false;
  std::optional<Moment> down_since_;

  std::vector<Event> listing_;  ///< The watcher's thread's own.
  std::mutex mutex_;
  std::condition_variable news_;
  std::vector<Event> events_;
  Watcher watcher_;  ///< Last, so that it stops first.
};

}  // namespace stowage

#include "live/apply/pod_mirror.hpp"

#include <algorithm>
#include <utility>

namespace stowage {

PodMirror::PodMirror(const PatientApi& api) : api_(api), watcher_(api.client(), "/api/v1/pods", handler()) {
  while (!listed_) catch_up();
}

Watcher::Handler PodMirror::handler() {
  using Kind = Event::Kind;
  return {.begin_list = [this] { listing_ = {{Kind::cleared}}; },
          .listed = [this](nlohmann::json& pod) { listing_.push_back({Kind::changed, view_of(pod)}); },
          .end_list = [this] { post(std::exchange(listing_, {})); },
          .changed = [this](nlohmann::json& pod) { post({{Kind::changed, view_of(pod)}}); },
          .removed = [this](nlohmann::json& pod) { post({{Kind::removed, view_of(pod)}}); }};
}

void PodMirror::post(std::vector<Event> events) {
  const std::scoped_lock lock(mutex_);
  std::ranges::move(events, std::back_inserter(events_));
  news_.notify_one();
}

bool PodMirror::catch_up() {
  api_.heed_stop();
  std::unique_lock lock(mutex_);
  news_.wait_for(lock, std::chrono::milliseconds(100), [&] { return !events_.empty(); });
  std::vector<Event> events = std::exchange(events_, {});
  lock.unlock();
  for (Event& event : events) take(std::move(event));

  const std::optional<ApiError> trouble = watcher_.trouble();
  if (!trouble) down_since_.reset();
  if (trouble && !down_since_) down_since_ = now();
  if (trouble && now() - *down_since_ > api_.patience()) throw ApiError(*trouble);
  return !trouble;
}

void PodMirror::forget(const std::string& uid) {
  const auto found = pods_.find(uid);
  if (found == pods_.end()) return;
  const PodView& pod = found->second;
  if (const auto name = by_name_.find(pod.name); name != by_name_.end() && name->second == uid)
    by_name_.erase(name);
  for (const std::string& workload : {pod.workload, pod.deployment}) by_workload_[workload].erase(uid);
  gated_.erase(uid);
  pods_.erase(found);
}

void PodMirror::take(Event event) {
  if (event.kind == Event::Kind::cleared) {
    pods_.clear();
    by_name_.clear();
    by_workload_.clear();
    gated_.clear();
    listed_ = true;
    return;
  }
  const std::string uid = event.pod.uid;
  forget(uid);
  if (event.kind == Event::Kind::removed) return;
  const PodView& pod = pods_[uid] = std::move(event.pod);
  by_name_[pod.name] = uid;
  for (const std::string& workload : {pod.workload, pod.deployment}) {
    if (!workload.empty()) by_workload_[workload].insert(uid);
  }
  if (pod.gated) gated_.insert(uid);
}

const PodView* PodMirror::find(const std::string& uid) const {
  const auto found = pods_.find(uid);
  return found == pods_.end() ? nullptr : &found->second;
}

const PodView* PodMirror::named(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : find(found->second);
}

std::vector<const PodView*> PodMirror::of(const std::string& workload) const {
  std::vector<const PodView*> pods;
  const auto found = by_workload_.find(workload);
  if (found == by_workload_.end()) return pods;
  for (const std::string& uid : found->second) pods.push_back(find(uid));
  return pods;
}

std::vector<const PodView*> PodMirror::gated() const {
  std::vector<const PodView*> pods;
  pods.reserve(gated_.size());
  for (const std::string& uid : gated_) pods.push_back(find(uid));
  return pods;
}

}  // namespace stowage

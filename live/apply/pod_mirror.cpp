#include "live/apply/pod_mirror.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

std::uint64_t version_in(const std::string& text) { return parse_number<std::uint64_t>(text).value_or(0); }

std::uint64_t version_of(const nlohmann::json& object) {
  return version_in(text_in(member(object, "metadata"), "resourceVersion"));
}

}  // namespace

PodMirror::PodMirror(const PatientApi& api, ClusterCache& cache) : api_(api) {
  api.persist([&] { watch_ = cache.subscribe_to_pods(handler()); });
  catch_up();
}

Watcher::Handler PodMirror::handler() {
  using Kind = Event::Kind;
  return {.begin_list = [this] { listing_ = {{Kind::cleared}}; },
          .listed = [this](nlohmann::json& pod) { listing_.push_back({Kind::changed, view_of(pod)}); },
          .end_list = [this] { post(std::exchange(listing_, {})); },
          .changed = [this](nlohmann::json& pod) { post({{Kind::changed, view_of(pod), version_of(pod)}}); },
          .removed = [this](nlohmann::json& pod) { post({{Kind::removed, view_of(pod), version_of(pod)}}); },
          .listed_at =
              [this](const std::string& version) {
                for (Event& event : listing_) event.version = version_in(version);
              }};
}

void PodMirror::post(std::vector<Event> events) {
  const std::scoped_lock lock(mutex_);
  std::ranges::move(events, std::back_inserter(events_));
  news_.notify_one();
}

bool PodMirror::catch_up(Seconds pause) {
  api_.heed_stop();
  std::unique_lock lock(mutex_);
  news_.wait_for(lock, pause, [&] { return !events_.empty(); });
  std::vector<Event> events = std::exchange(events_, {});
  lock.unlock();
  for (Event& event : events) take(std::move(event));

  const std::optional<ApiError> trouble = watch_->trouble();
  if (!trouble) down_since_.reset();
  if (trouble && !down_since_) down_since_ = now();
  if (trouble && now() - *down_since_ > api_.patience()) throw ApiError(*trouble);
  return !trouble;
}

void PodMirror::refresh(const PatientApi& api, const PodView& relative, const std::string& selector) {
  // A copy, as `relative` may be one of the pods that are replaced here.
  const std::string family = relative.family();  // NOLINT(performance-unnecessary-copy-initialization)
  const std::size_t slash = relative.name.find('/');
  const std::string query =
      relative.workload.empty()
          ? "fieldSelector=" + url_escaped("metadata.name=" + relative.name.substr(slash + 1))
          : "labelSelector=" + url_escaped(selector);
  const std::string path =
      fmt::format("/api/v1/namespaces/{}/pods?{}", url_escaped(relative.name.substr(0, slash)), query);
  std::vector<PodView> members;
  const auto note = [&](nlohmann::json& pod) {
    PodView view = view_of(pod);
    if (view.family() == family || view.workload == family) members.push_back(std::move(view));
  };
  api.persist([&] {
    members.clear();
    refreshed_at_[family] = version_in(api.client().list(path, note, [&] { members.clear(); }));
  });
  for (const std::string& uid : std::set(by_workload_[family])) forget(uid);
  for (PodView& pod : members) keep(std::move(pod));
}

void PodMirror::forget(const std::string& uid) {
  const auto found = pods_.find(uid);
  if (found == pods_.end()) return;
  const PodView& pod = found->second;
  if (const auto name = by_name_.find(pod.name); name != by_name_.end() && name->second == uid)
    by_name_.erase(name);
  for (const std::string& workload : {pod.workload, pod.family()}) by_workload_[workload].erase(uid);
  gated_.erase(uid);
  pods_.erase(found);
}

void PodMirror::keep(PodView view) {
  const std::string uid = view.uid;
  forget(uid);
  const PodView& pod = pods_[uid] = std::move(view);
  by_name_[pod.name] = uid;
  for (const std::string& workload : {pod.workload, pod.family()}) {
    if (!workload.empty()) by_workload_[workload].insert(uid);
  }
  if (pod.gated) gated_.insert(uid);
}

bool PodMirror::knows_better(const PodView& pod, std::uint64_t version) const {
  const auto is_later = [&](const std::string& family) {
    const auto found = refreshed_at_.find(family);
    return found != refreshed_at_.end() && found->second >= version;
  };
  return version != 0 && (is_later(pod.family()) || is_later(pod.workload));
}

void PodMirror::take(Event event) {
  if (event.kind == Event::Kind::cleared) {
    std::vector<std::string> outdated;
    for (const auto& [uid, pod] : pods_) {
      if (!knows_better(pod, event.version)) outdated.push_back(uid);
    }
    for (const std::string& uid : outdated) forget(uid);
  } else if (!knows_better(event.pod, event.version)) {
    event.kind == Event::Kind::removed ? forget(event.pod.uid) : keep(std::move(event.pod));
  }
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

#include "tests/live/rig/observer.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/live/rig/objects.hpp"
#include "tests/live/rig/watch_events.hpp"

namespace stowage::testing {
namespace {

int millicores_in(const std::string& quantity) {
  return std::stoi(quantity) * (quantity.ends_with('m') ? 1 : 1000);
}

std::string uid_of(const Json& object) { return text_at(object, "/metadata/uid"); }
std::string version_of(const Json& object) { return text_at(object, "/metadata/resourceVersion"); }

}  // namespace

bool PodLife::served_at(std::uint64_t version) const {
  return (std::ranges::upper_bound(readiness, version) - readiness.begin()) % 2 == 1;
}

int Observations::serving(const std::string& app, std::uint64_t version) const {
  return static_cast<int>(std::ranges::count_if(
      lives, [&](const auto& each) { return each.second.app == app && each.second.served_at(version); }));
}

Observer::Observer(const ControlPlane& rig) : rig_(rig) {
  for (const Json& node : rig.items("/api/v1/nodes"))
    millicores_[name_of(node)] = millicores_in(text_at(node, "/status/allocatable/cpu"));
  std::string version = relist();
  seen_.arrivals.clear();
  seen_.departures.clear();
  for (const Json& budget : rig.items(shop_budgets)) {
    const std::string app = name_of(budget);
    const auto replicas =
        std::ranges::count_if(pods_, [&](const auto& pod) { return pod.second.app == app; });
    const Json& spec = budget.at("spec");
    least_serving_[app] = spec.value<int>("minAvailable", replicas - spec.value("maxUnavailable", 0));
  }
  thread_ = std::jthread([this, version](const std::stop_token& stop) { follow(stop, version); });
}

/// Empty when the API server does not answer.
std::string Observer::relist() {
  const RigReply reply = rig_.request("GET", shop_pods);
  if (reply.status != 200) return "";
  const Json list = Json::parse(reply.body);
  const std::scoped_lock lock(mutex_);
  std::set<std::string> listed;
  for (const Json& pod : list.at("items")) {
    listed.insert(uid_of(pod));
    note(pod, false);
  }
  for (const auto& [uid, pod] : pods_) {
    if (!listed.contains(uid) && !pod.stopping) seen_.departures.push_back(pod.app + " " + pod.node);
  }
  std::erase_if(pods_, [&](const auto& pod) { return !listed.contains(pod.first); });
  check();
  return version_of(list);
}

void Observer::follow(const std::stop_token& stop, std::string version) {
  const auto take = [&](const Json& pod, bool deleted) {
    const std::scoped_lock lock(mutex_);
    note(pod, deleted);
    check();
  };
  for (; !stop.stop_requested(); version = relist()) {
    if (!version.empty()) watch_events(rig_, shop_pods, version, stop, take);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

void Observer::note(const Json& pod, bool gone) {
  const Sighting now{version_of(pod),
                     text_at(pod, "/metadata/labels/app"),
                     text_at(pod, "/spec/nodeName"),
                     millicores_in(text_at(pod, "/spec/containers/0/resources/requests/cpu")),
                     is_serving(pod),
                     gone || pod.at("metadata").contains("deletionTimestamp")};
  Sighting& known = pods_[uid_of(pod)];
  if (known.node != now.node) seen_.arrivals.push_back(now.app + " " + now.node);
  if (known.stopping != now.stopping) seen_.departures.push_back(now.app + " " + now.node);
  seen_.last_node[name_of(pod)] = now.node;
  const std::uint64_t version = std::stoull(now.version);
  PodLife& life =
      seen_.lives.try_emplace(uid_of(pod), PodLife{name_of(pod), now.app, "", version}).first->second;
  life.node = now.node;
  if (known.stopping != now.stopping) life.stopped = version;
  if (known.serving != (now.serving && !gone)) life.readiness.push_back(version);
  known = now;
  if (gone) pods_.erase(uid_of(pod));
}

void Observer::check() {
  std::map<std::string, int> used;
  std::map<std::string, int> serving;
  for (const auto& [uid, pod] : pods_) {
    used[pod.node] += pod.millicores;
    serving[pod.app] += pod.serving ? 1 : 0;
  }
  for (const auto& [node, room] : millicores_) {
    if (used[node] > room) seen_.faults.insert(fmt::format("{} held {}m of {}m", node, used[node], room));
  }
  for (const auto& [app, least] : least_serving_) {
    if (serving[app] < least)
      seen_.faults.insert(fmt::format("{} had {} Ready, under {}", app, serving[app], least));
  }
}

Observations Observer::seen() {
  const bool caught_up = eventually([&] {
    const Json pods = rig_.items(shop_pods);
    const std::scoped_lock lock(mutex_);
    return pods.size() == pods_.size() && std::ranges::all_of(pods, [&](const Json& pod) {
             return pods_.contains(uid_of(pod)) && pods_.at(uid_of(pod)).version == version_of(pod);
           });
  });
  if (!caught_up) throw std::runtime_error("the pods never came to rest");
  const std::scoped_lock lock(mutex_);
  return seen_;
}

}  // namespace stowage::testing

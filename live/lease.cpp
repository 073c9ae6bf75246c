#include "live/lease.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "live/client/url.hpp"
#include "live/random_token.hpp"

namespace stowage {
namespace {

using nlohmann::json;
using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;
using Wall = std::chrono::system_clock;

constexpr auto duration = 15s;
constexpr auto trusted_for = 10s;  ///< The rest is left for a request that is under way.
constexpr auto renewal_period = 2s;
constexpr int conflict = 409;

constexpr const char* plan_key = "stowage/plan";
constexpr const char* wave_key = "stowage/wave";
constexpr const char* steered_key = "stowage/steered";
constexpr const char* newest_pod_key = "stowage/newest-pod";
constexpr const char* machines_key = "stowage/machines";
constexpr const char* died_key = "stowage/died";

std::string new_identity() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}_{}_{}", host.data(), getpid(), random_token(8));
}

/// Only people read it: we never compare our clock with another's.
std::string time_now() { return fmt::format("{:%FT%T}.000000Z", fmt::gmtime(Wall::to_time_t(Wall::now()))); }

std::string holder_of(const json& lease) { return lease.value("/spec/holderIdentity"_json_pointer, ""); }

Lease::Legacy legacy_of(const json& lease) {
  const json notes = lease.value("/metadata/annotations"_json_pointer, json::object());
  Lease::Legacy legacy{.died = !holder_of(lease).empty() || notes.contains(died_key),
                       .orders = notes.value(orders_key, "")};
  if (!notes.contains(plan_key)) return legacy;
  Bookmark bookmark{.plan = notes.at(plan_key),
                    .steered = notes.value(steered_key, "") != "false",
                    .newest_pod = notes.value(newest_pod_key, ""),
                    .repair = notes.value(repair_key, ""),
                    .machines = notes.value(machines_key, "")};
  const std::string wave = notes.value(wave_key, "");
  bookmark.wave = parse_number<int>(wave).value_or(-1);
  if (bookmark.wave < 0) {
    throw InputError({.object = fmt::format("Lease {}", lease_name), .field = wave_key}, wave,
                     "is not a wave's number: remove that annotation and stowage/plan");
  }
  legacy.bookmark = bookmark;
  return legacy;
}

}  // namespace

struct Lease::Parts {
  Parts(const KubeClient& to, const std::string& in, std::string called)
      : client(to),
        space(in),
        name(std::move(called)),
        collection(fmt::format("/apis/coordination.k8s.io/v1/namespaces/{}/leases", url_escaped(in))),
        path(fmt::format("{}/{}", collection, name)) {}

  /// Null when there is none.
  json read() const {
    const ApiReply reply = client.send({.path = path});
    return reply.status == 404 ? json() : reply.json();
  }

  /// The lease, once it is free or has gone unrenewed for its whole duration.
  json await_vacancy() const {
    const json first = read();
    const auto expiry = Steady::now() + duration;
    json latest = first;
    while (!latest.is_null() && !holder_of(latest).empty()) {
      if (latest.at("spec") != first.at("spec")) {
        throw ApiError(conflict, fmt::format("another {} is running: {} holds the lease {}/{}",
                                             name.substr(name.find('-') + 1), printable(holder_of(latest)),
                                             space, name));
      }
      if (Steady::now() > expiry) break;
      std::this_thread::sleep_for(250ms);
      latest = read();
    }
    return latest;
  }

  /// False when another process wrote first.
  bool write(const std::string& method, json lease) {
    const auto steady = Steady::now();
    const auto wall = Wall::now();
    lease["spec"]["renewTime"] = time_now();
    const ApiRequest request{method, method == "POST" ? collection : path, lease.dump()};
    ApiReply reply = client.send(request);
    if (reply.status == 404 && method == "POST") {
      make_namespace();
      reply = client.send(request);
    }
    if (reply.status == conflict) return false;
    held = reply.json();
    renewed = steady;
    renewed_by_wall = wall;
    return true;
  }

  void make_namespace() const {
    const json object = {{"apiVersion", "v1"}, {"kind", "Namespace"}, {"metadata", {{"name", space}}}};
    const ApiReply reply = client.send({"POST", "/api/v1/namespaces", object.dump()});
    if (reply.status != conflict) reply.json();
  }

  bool try_to_take() {
    json lease = await_vacancy();
    const bool exists = !lease.is_null();
    legacy = exists ? legacy_of(lease) : Legacy{};
    lease.merge_patch({{"apiVersion", "coordination.k8s.io/v1"},
                       {"kind", "Lease"},
                       {"metadata", {{"name", name}, {"annotations", {{died_key, nullptr}}}}},
                       {"spec",
                        {{"holderIdentity", identity},
                         {"leaseDurationSeconds", duration.count()},
                         {"acquireTime", time_now()}}}});
    return write(exists ? "PUT" : "POST", lease);
  }

  /// After a conflict. It may be with a write of our own whose answer never came.
  bool still_ours() {
    json lease = read();
    if (lease.is_null() || holder_of(lease) != identity) return false;
    held = std::move(lease);
    return true;
  }

  /// Merges in `changes` and renews. False when the lease is no longer ours. The mutex must be held.
  bool update(const json& changes) {
    while (!ended && !lost) {
      json lease = held;
      lease.merge_patch(changes);
      if (write("PUT", lease)) return true;
      lost = !still_ours();
    }
    return false;
  }

  void annotate(const json& notes) {
    const std::scoped_lock lock(mutex);
    if (!update({{"metadata", {{"annotations", notes}}}}))
      throw ApiError(conflict, fmt::format("this apply no longer holds the lease {}/{}", space, lease_name));
  }

  void keep_renewing(const std::stop_token& stop) {
    std::condition_variable_any pause;
    std::unique_lock lock(mutex);
    while (!pause.wait_for(lock, stop, renewal_period, [&] { return stop.stop_requested(); })) {
      try {
        if (!update(json::object())) return;
      } catch (const std::exception&) {
        // The server may come back. Meanwhile `fresh` turns false.
        continue;
      }
    }
  }

  const KubeClient& client;
  const std::string space;
  const std::string name;
  const std::string collection;
  const std::string path;
  const std::string identity = new_identity();
  Legacy legacy;

  std::mutex mutex;
  json held;
  std::atomic<bool> ended = false;
  std::atomic<bool> lost = false;
  std::atomic<Steady::time_point> renewed;
  std::atomic<Wall::time_point> renewed_by_wall;  ///< The steady clock stands still while a laptop sleeps.
  std::jthread renewer;
};

Lease::Lease(const KubeClient& client, const std::string& space, const std::string& name)
    : parts_(std::make_unique<Parts>(client, space, name)) {
  while (!parts_->try_to_take()) std::this_thread::sleep_for(50ms);
  parts_->renewer =
      std::jthread([parts = parts_.get()](const std::stop_token& stop) { parts->keep_renewing(stop); });
}

Lease::~Lease() = default;

const Lease::Legacy& Lease::legacy() const { return parts_->legacy; }

bool Lease::lost() const { return parts_->lost; }

bool Lease::fresh() const {
  return !parts_->lost && !parts_->ended && Steady::now() - parts_->renewed.load() < trusted_for &&
         Wall::now() - parts_->renewed_by_wall.load() < trusted_for;
}

void Lease::record(const Bookmark& bookmark) {
  const json notes = {{plan_key, bookmark.plan},
                      {wave_key, std::to_string(bookmark.wave)},
                      {steered_key, bookmark.steered ? "true" : "false"},
                      {newest_pod_key, bookmark.newest_pod},
                      {repair_key, bookmark.repair.empty() ? json() : json(bookmark.repair)},
                      {machines_key, bookmark.machines.empty() ? json() : json(bookmark.machines)}};
  parts_->annotate(notes);
}

void Lease::record_orders(const std::string& orders) {
  parts_->annotate({{orders_key, orders.empty() ? json() : json(orders)}});
}

void Lease::let_go(bool as_dead) {
  json changes = {{"spec", {{"holderIdentity", nullptr}}}};
  if (as_dead) changes["metadata"]["annotations"][died_key] = "true";
  const std::scoped_lock lock(parts_->mutex);
  parts_->update(changes);
  parts_->ended = true;
}

void Lease::remove() {
  const std::scoped_lock lock(parts_->mutex);
  if (parts_->held["metadata"].value("annotations", json::object()).contains(orders_key)) {
    json changes = {{"spec", {{"holderIdentity", nullptr}}}};
    for (const char* key : {plan_key, wave_key, steered_key, newest_pod_key, repair_key, machines_key})
      changes["metadata"]["annotations"][key] = nullptr;
    parts_->update(changes);
    parts_->ended = true;
  }
  while (!parts_->ended && !parts_->lost) {
    const json options = {
        {"preconditions", {{"resourceVersion", parts_->held["metadata"]["resourceVersion"]}}}};
    const ApiReply reply = parts_->client.send({"DELETE", parts_->path, options.dump()});
    if (reply.status == conflict) {
      parts_->lost = !parts_->still_ours();
      continue;
    }
    if (reply.status != 404) reply.json();
    parts_->ended = true;
  }
}

void Lease::give_back() { legacy().bookmark ? let_go(legacy().died) : remove(); }

std::optional<std::vector<std::string>> other_leased_namespaces(const KubeClient& client,
                                                                const std::string& space) {
  std::vector<std::string> spaces;
  const auto note = [&](const json& lease) {
    const std::string home = lease.value("/metadata/namespace"_json_pointer, "");
    if (home != space && legacy_of(lease).died) spaces.push_back(home);
  };
  try {
    client.list(
        fmt::format("/apis/coordination.k8s.io/v1/leases?fieldSelector=metadata.name%3D{}", lease_name), note,
        [&] { spaces.clear(); });
  } catch (const ApiError& error) {
    if (error.status() != 403) throw;
    return std::nullopt;
  }
  return spaces;
}

}  // namespace stowage

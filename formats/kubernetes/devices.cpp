#include "formats/kubernetes/devices.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cluster/platform.hpp"
#include "formats/kubernetes/pod_object.hpp"

namespace stowage {
namespace {

constexpr Amount one_gpu = 1000;

/// A whole GPU and its partitions are each a device. The attributes were under `basic` before v1beta2.
std::string gpu_behind(Field device) {
  const Field attributes = (device["basic"] ? device["basic"] : device)["attributes"];
  return std::string(
      attributes["parentUUID"]["string"].text(attributes["uuid"]["string"].text(device["name"].text())));
}

}  // namespace

void ClaimedGpus::add_slice(Field object) {
  const Field spec = object["spec"];
  const std::string_view driver = spec["driver"].text();
  if (!driver.starts_with("gpu.") || !spec["nodeName"]) return;
  Pool& pool = pools_[{std::string(driver), std::string(spec["pool"]["name"].text(spec["nodeName"].text()))}];
  const std::int64_t generation = spec["pool"]["generation"].wide_integer(0, 0, INT64_MAX);
  if (generation < pool.generation) return;
  if (generation > pool.generation) pool = {generation};
  pool.node = spec["nodeName"].text();
  for (const Field device : spec["devices"].items())
    pool.gpu_of.emplace(device["name"].text(), gpu_behind(device));
}

void ClaimedGpus::add_claim(Field object) {
  const Field status = object["status"];
  for (const Field result : status["allocation"]["devices"]["results"].items()) {
    auto& devices =
        pods_by_device_[{std::string(result["driver"].text()), std::string(result["pool"].text())}];
    for (const Field user : status["reservedFor"].items()) {
      devices[std::string(result["device"].text())].insert(
          fmt::format("{}/{}", namespace_of(object["metadata"]), user["name"].text()));
    }
  }
}

void ClaimedGpus::count_in(Snapshot& snapshot) const {
  const auto is_plain_gpu = [](const auto& each) {
    return kind_of(each.first) == ResourceKind::gpu && !each.first.starts_with(claimed_resource_prefix);
  };
  for (const auto& [name, pool] : pools_) {
    const auto at = snapshot.find_node(pool.node);
    if (!at || std::ranges::any_of(snapshot.nodes[*at].allocatable, is_plain_gpu)) continue;
    const std::string resource = fmt::format("{}{}/gpu", claimed_resource_prefix, name.first);
    std::set<std::string_view> idle;
    for (const auto& [device, gpu] : pool.gpu_of) {
      if (idle.insert(gpu).second) snapshot.nodes[*at].allocatable[resource] += one_gpu;
    }
    const auto claimed = pods_by_device_.find(name);
    if (claimed == pods_by_device_.end()) continue;
    // A GPU that several pods share counts for the first.
    for (const auto& [device, users] : claimed->second) {
      const auto gpu = pool.gpu_of.find(device);
      for (const std::string& user : users) {
        const auto pod = snapshot.find_pod(user);
        if (pod && gpu != pool.gpu_of.end() && idle.erase(gpu->second) > 0)
          snapshot.pods[*pod].requests[resource] += one_gpu;
      }
    }
  }
}

}  // namespace stowage

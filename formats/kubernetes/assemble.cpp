#include "formats/kubernetes/assemble.hpp"

#include <algorithm>
#include <memory_resource>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "formats/kubernetes/examples.hpp"
#include "formats/kubernetes/gaps.hpp"
#include "formats/kubernetes/local_volumes.hpp"
#include "formats/kubernetes/node_gaps.hpp"
#include "formats/kubernetes/node_roles.hpp"
#include "formats/kubernetes/start_first.hpp"

namespace stowage {
namespace {

/// The newest copy of each object, sorted by name.
template <typename Value>
std::vector<Copy<Value>*> newest(Copies<Value>& copies, ObjectKind kind, Inventory& inventory) {
  // The names lie all over the heap. Side by side, they stay in the cache while they are sorted.
  std::pmr::monotonic_buffer_resource packed;
  std::vector<std::pair<std::string_view, Copy<Value>*>> sorted;
  sorted.reserve(copies.size());
  for (Copy<Value>& copy : copies) {
    auto* name = static_cast<char*>(packed.allocate(copy.name.size(), 1));
    sorted.emplace_back(std::string_view(name, copy.name.copy(name, copy.name.size())), &copy);
  }
  std::ranges::sort(sorted, [](const auto& a, const auto& b) {
    if (const int order = a.first.compare(b.first); order != 0) return order < 0;
    return std::tie(b.second->age, a.second->file) < std::tie(a.second->age, b.second->file);
  });

  std::vector<Copy<Value>*> kept;
  std::vector<std::string> repeated;
  std::string_view last_name;
  for (const auto& [name, copy] : sorted) {
    if (std::exchange(last_name, name) != name || kept.empty()) {
      kept.push_back(copy);
      continue;
    }
    if (copy->age == kept.back()->age && copy->value != kept.back()->value) {
      throw InputError(
          {inventory.files[copy->file], fmt::format("{} {}", name_of(kind), copy->name)},
          fmt::format("differs from its copy in {}, and neither has a newer resourceVersion; keep one",
                      inventory.files[kept.back()->file]));
    }
    repeated.push_back(copy->name);
  }
  if (!repeated.empty()) {
    inventory.warnings.push_back(fmt::format(
        "Duplicate {} objects ({}): the newest copy of each is used. Give one dump, taken at one time.",
        name_of(kind), examples(std::move(repeated))));
  }
  return kept;
}

template <typename Value>
std::map<std::string, Value, std::less<>> by_name(Copies<Value>& copies, ObjectKind kind,
                                                  Inventory& inventory) {
  std::map<std::string, Value, std::less<>> values;
  for (Copy<Value>* copy : newest(copies, kind, inventory)) {
    values.emplace_hint(values.end(), std::move(copy->name), std::move(copy->value));
  }
  return values;
}

void refuse_partial_listings(const Inventory& inventory) {
  for (const auto& [listing, file] : inventory.continued_in_file) {
    if (inventory.ended.contains(listing)) continue;
    throw InputError(
        {inventory.files[file], "", "metadata.continue"},
        "says that this is one page of a longer list, whose last page is missing; add every page, "
        "or dump with kubectl get");
  }
}

struct Offers {
  NodeOffers drivers;
  NodeOffers features;
};

Offers add_nodes(Inventory& inventory, Snapshot& snapshot) {
  Offers offers;
  auto csi_nodes = by_name(inventory.csi_nodes, ObjectKind::csi_node, inventory);
  for (const auto& [name, csi_node] : csi_nodes) offers.drivers.emplace(name, csi_node.drivers);
  for (auto* copy : newest(inventory.nodes, ObjectKind::node, inventory)) {
    auto& [node, features] = copy->value;
    if (!features.empty()) offers.features.emplace(node.name, std::move(features));
    node.volume_limits = std::move(csi_nodes[node.name].limits);
    snapshot.nodes.push_back(std::move(node));
  }
  return offers;
}

/// Returns the details of each pod that it adds.
std::vector<PodDetails> add_pods(Inventory& inventory, Snapshot& snapshot) {
  std::vector<LivePod*> running;
  for (auto* copy : newest(inventory.pods, ObjectKind::pod, inventory)) {
    if (auto* failed = std::get_if<FailedPod>(&copy->value)) snapshot.failed.push_back(std::move(*failed));
    if (auto* live = std::get_if<LivePod>(&copy->value)) running.push_back(live);
  }
  std::vector<PodDetails> details(running.size());
  snapshot.pods.resize(running.size());
  for_each_in_parallel(running.size(), [&](std::size_t at) {
    snapshot.pods[at] = std::move(running[at]->pod);
    details[at] = std::move(running[at]->details);
  });
  inventory.pods.clear();
  return details;
}

/// A static pod can give its node a role, even once it has failed. A virtual node's pods take no room.
void settle_node_roles(Snapshot& snapshot) {
  const auto note_static = [&](const auto& pod, const Labels& labels) {
    const auto node = snapshot.find_node(pod.node);
    if (node && is_control_plane_pod(std::string_view(pod.name).substr(pod.name.find('/') + 1), labels))
      snapshot.nodes[*node].control_plane = true;
  };
  for (const Pod& pod : snapshot.pods) {
    const auto node = pod.node_bound ? snapshot.find_node(pod.node) : std::nullopt;
    if (node && is_hosted_control_plane(pod.workload)) snapshot.nodes[*node].control_plane = true;
  }
  const auto is_nodes_own = [](const auto& pod) { return pod.workload.ends_with("/Node/" + pod.node); };
  for (const FailedPod& pod : snapshot.failed) {
    if (is_nodes_own(pod)) note_static(pod, {});
  }
  const bool any_virtual = std::ranges::any_of(snapshot.nodes, &Node::is_virtual);
  for (Pod& pod : snapshot.pods) {
    if (pod.node_bound && (pod.workload.empty() || is_nodes_own(pod))) note_static(pod, pod.labels);
    const auto node = any_virtual ? snapshot.find_node(pod.node) : std::nullopt;
    if (!node || !snapshot.nodes[*node].is_virtual) continue;
    pod.requests.clear();
    pod.unsupported.emplace_back("a virtual node");
    make_sorted_set(pod.unsupported);
  }
}

/// A generic ephemeral volume is made anew wherever its pod starts. It ties the pod to no place, but still
/// needs its driver, and counts against that driver's limit.
StorageObjects add_volumes(Inventory& inventory, std::span<const PodDetails> details, Snapshot& snapshot) {
  StorageObjects storage{by_name(inventory.claims, ObjectKind::claim, inventory),
                         by_name(inventory.volumes, ObjectKind::volume, inventory)};
  for (const auto& [name, claim] : storage.claims) {
    const auto bound = storage.volumes.find(claim.volume);
    if (bound == storage.volumes.end()) continue;
    if (auto volume = bind_claim(name, claim, bound->second))
      snapshot.volumes.emplace(name, std::move(*volume));
  }
  for (std::size_t at = 0; at < details.size(); ++at) {
    for (const std::string& name : details[at].ephemeral_claims) {
      storage.ephemeral.insert(name);
      const auto volume = snapshot.volumes.find(name);
      if (volume == snapshot.volumes.end()) continue;
      volume->second.reach.clear();
      snapshot.pods[at].claims.push_back(name);
      make_sorted_set(snapshot.pods[at].claims);
    }
  }
  return storage;
}

void add_autoscalers(const Surroundings& surroundings, Snapshot& snapshot) {
  for (const auto& [space, autoscalers] : surroundings.autoscalers) {
    for (const auto& [name, autoscaler] : autoscalers) {
      const auto& [target, most] = autoscaler.value;
      int& known = snapshot.max_replicas[fmt::format("{}/{}", space, target)];
      known = std::max(known, most);
    }
  }
}

/// An in-tree volume needs the driver that took its type over only in a cluster that runs that driver.
void note_missing_drivers(const NodeOffers& offers, const StorageObjects& storage, Snapshot& snapshot) {
  std::set<std::string> drivers;
  for (const auto& [node, offered] : offers) drivers.insert(offered.begin(), offered.end());
  for (const auto& [name, volume] : storage.volumes) {
    if (!volume.in_tree && !volume.volume.driver.empty()) drivers.insert(volume.volume.driver);
  }
  note_what_nodes_lack(offers, std::move(drivers), &Pod::drivers, &Node::missing_drivers, snapshot);
}

/// A feature that only some nodes declare is noted even if no pod needs it yet, for new work.
void note_missing_features(const NodeOffers& offers, Snapshot& snapshot) {
  std::set<std::string> features;
  for (const auto& [node, offered] : offers) {
    for (const std::string& name : offered) {
      if (name == restart_all_feature || name == host_network_users_feature) features.insert(name);
    }
  }
  note_what_nodes_lack(offers, std::move(features), &Pod::features, &Node::missing_features, snapshot);
}

void warn_of_missing_storage(const StorageObjects& storage, const Snapshot& snapshot, Inventory& inventory) {
  const auto& claims = storage.claims;
  const auto& volumes = storage.volumes;
  std::vector<std::string> missing_claims;
  std::vector<std::string> missing_volumes;
  for (const Pod& pod : snapshot.pods) {
    for (const std::string& name : pod.claims) {
      const auto claim = claims.find(name);
      if (claim == claims.end()) {
        missing_claims.push_back(name);
      } else if (!claim->second.volume.empty() && !volumes.contains(claim->second.volume)) {
        missing_volumes.push_back(claim->second.volume);
      }
    }
  }
  const auto warn = [&](ObjectKind kind, const std::vector<std::string>& names) {
    if (names.empty()) return;
    inventory.warnings.push_back(fmt::format(
        "Missing {} objects ({}): the pods that use them are held. Add them: kubectl get pv,pvc -A -o json",
        name_of(kind), examples(names)));
  };
  warn(ObjectKind::claim, missing_claims);
  warn(ObjectKind::volume, missing_volumes);
}

}  // namespace

Snapshot assemble_snapshot(Inventory inventory, std::vector<std::string>& warnings) {
  refuse_partial_listings(inventory);
  Snapshot snapshot;
  snapshot.time = inventory.time;
  const Offers offers = add_nodes(inventory, snapshot);
  const std::vector<PodDetails> details = add_pods(inventory, snapshot);
  for (auto* copy : newest(inventory.budgets, ObjectKind::budget, inventory)) {
    snapshot.budgets.push_back(std::move(copy->value));
  }
  snapshot.namespaces = by_name(inventory.namespaces, ObjectKind::space, inventory);
  const StorageObjects storage = add_volumes(inventory, details, snapshot);

  judge_by_workload(inventory.workloads, details, snapshot);
  judge_starting_first(inventory.surroundings, details, inventory.warnings, snapshot);
  add_autoscalers(inventory.surroundings, snapshot);
  snapshot.node_pools = inventory.node_pools.sorted();
  snapshot.daemon_sets = inventory.daemon_sets.sorted();
  settle_node_roles(snapshot);
  inventory.gpus.count_in(snapshot);
  locate_local_volumes(storage, snapshot, inventory.warnings);
  note_missing_drivers(offers.drivers, storage, snapshot);
  note_missing_features(offers.features, snapshot);

  make_up_for_namespaces(snapshot, inventory.warnings);
  leave_out_pods_on_unlisted_nodes(snapshot, inventory.warnings);
  hold_pods_behind_unready_ones(snapshot);
  warn_of_missing_storage(storage, snapshot, inventory);
  warn_of_missing_kinds(snapshot, inventory.listed, inventory.warnings);

  make_sorted_set(inventory.warnings);
  warnings.insert(warnings.end(), inventory.warnings.begin(), inventory.warnings.end());
  return snapshot;
}

}  // namespace stowage

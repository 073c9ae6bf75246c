#include "formats/kubernetes/assemble.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "formats/kubernetes/examples.hpp"
#include "formats/kubernetes/gaps.hpp"

namespace stowage {
namespace {

/// The newest copy of each object, sorted by name.
template <typename Value>
std::vector<Copy<Value>*> newest(Copies<Value>& copies, ObjectKind kind, Inventory& inventory) {
  std::vector<Copy<Value>*> sorted;
  sorted.reserve(copies.size());
  for (Copy<Value>& copy : copies) sorted.push_back(&copy);
  std::ranges::sort(sorted, [](const auto* a, const auto* b) {
    return std::tie(a->name, b->age, a->file) < std::tie(b->name, a->age, b->file);
  });

  std::vector<Copy<Value>*> kept;
  std::vector<std::string> repeated;
  for (Copy<Value>* copy : sorted) {
    if (kept.empty() || kept.back()->name != copy->name) {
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

void add_nodes(Inventory& inventory, Snapshot& snapshot) {
  auto limits = by_name(inventory.volume_limits, ObjectKind::csi_node, inventory);
  for (auto* copy : newest(inventory.nodes, ObjectKind::node, inventory)) {
    copy->value.volume_limits = std::move(limits[copy->name]);
    snapshot.nodes.push_back(std::move(copy->value));
  }
}

void add_volumes(Inventory& inventory, Snapshot& snapshot) {
  const auto claims = by_name(inventory.claims, ObjectKind::claim, inventory);
  const auto volumes = by_name(inventory.volumes, ObjectKind::volume, inventory);
  std::set<std::string_view> node_local;
  for (const auto& [name, claim] : claims) {
    const auto bound = volumes.find(claim.volume);
    if (bound == volumes.end()) continue;
    if (auto volume = bind_claim(name, claim, bound->second))
      snapshot.volumes.emplace(name, std::move(*volume));
    if (bound->second.node_local) node_local.insert(name);
  }

  std::vector<std::string> missing_claims;
  std::vector<std::string> missing_volumes;
  for (Pod& pod : snapshot.pods) {
    for (const std::string& name : pod.claims) {
      if (node_local.contains(name)) pod.local_storage = true;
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
  add_nodes(inventory, snapshot);
  snapshot.pods.reserve(inventory.pods.size());
  for (auto* copy : newest(inventory.pods, ObjectKind::pod, inventory)) {
    if (auto* pod = std::get_if<Pod>(&copy->value)) snapshot.pods.push_back(std::move(*pod));
    if (auto* failed = std::get_if<FailedPod>(&copy->value)) snapshot.failed.push_back(std::move(*failed));
  }
  inventory.pods.clear();
  for (auto* copy : newest(inventory.budgets, ObjectKind::budget, inventory)) {
    snapshot.budgets.push_back(std::move(copy->value));
  }
  snapshot.namespaces = by_name(inventory.namespaces, ObjectKind::space, inventory);

  make_up_for_namespaces(snapshot, inventory.warnings);
  leave_out_pods_on_unlisted_nodes(snapshot, inventory.warnings);
  hold_pods_behind_unready_ones(snapshot);
  add_volumes(inventory, snapshot);
  warn_of_missing_kinds(snapshot, inventory.listed, inventory.warnings);

  make_sorted_set(inventory.warnings);
  warnings.insert(warnings.end(), inventory.warnings.begin(), inventory.warnings.end());
  return snapshot;
}

}  // namespace stowage

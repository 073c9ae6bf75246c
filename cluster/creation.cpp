#include "cluster/creation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

Pod replica_of(const Creation& creation, const std::string& name, const Snapshot& snapshot) {
  Pod pod = creation.pod;
  pod.name = name;
  pod.node.clear();
  pod.ready = false;
  for (const std::string& pattern : creation.claim_templates) {
    std::string claim = fmt::format("{}/{}-{}", pod.space, pattern, name.substr(name.find('/') + 1));
    if (snapshot.volumes.contains(claim)) pod.claims.push_back(std::move(claim));
  }
  return pod;
}

}  // namespace

Snapshot with_created_pods(Snapshot snapshot, std::span<const Creation> creations) {
  // Pods are large, so their names are sorted instead.
  std::vector<std::pair<const std::string*, const Creation*>> fresh;
  for (const Creation& creation : creations) {
    for (const std::string& name : creation.names) fresh.emplace_back(&name, &creation);
  }
  if (fresh.empty()) return snapshot;
  std::ranges::sort(fresh, [](const auto& a, const auto& b) { return *a.first < *b.first; });

  std::vector<Pod> pods;
  pods.reserve(snapshot.pods.size() + fresh.size());
  auto old = snapshot.pods.begin();
  for (const auto& [name, creation] : fresh) {
    for (; old != snapshot.pods.end() && old->name <= *name; ++old) pods.push_back(std::move(*old));
    if (!pods.empty() && pods.back().name == *name)
      throw InputError(fmt::format("{} is to be created, but a pod has that name already", *name));
    pods.push_back(replica_of(*creation, *name, snapshot));
  }
  std::move(old, snapshot.pods.end(), std::back_inserter(pods));
  snapshot.pods = std::move(pods);
  return snapshot;
}

}  // namespace stowage

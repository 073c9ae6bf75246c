#include "models/pod_class.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <unordered_map>

#include "models/queues/tenancy.hpp"

namespace stowage {
namespace {

using Keys = std::set<std::string_view>;

void note_keys(const std::optional<Selector>& selector, Keys& keys) {
  if (!selector) return;
  for (const Requirement& requirement : selector->requirements) keys.insert(requirement.key);
}

/// The pod labels that some selector reads. The others, such as a StatefulSet's index, part no class.
Keys selected_keys(const Snapshot& snapshot) {
  Keys keys;
  for (const Budget& budget : snapshot.budgets) note_keys(budget.selector, keys);
  for (const Pod& pod : snapshot.pods) {
    const Constraints& asks = pod.constraints;
    for (const auto& term : asks.affinity) note_keys(term.selector, keys);
    for (const auto& term : asks.anti_affinity) note_keys(term.selector, keys);
    for (const auto& wish : asks.preferred_affinity) note_keys(wish.term.selector, keys);
    for (const auto& wish : asks.preferred_anti_affinity) note_keys(wish.term.selector, keys);
    for (const auto& spread : asks.spread) note_keys(spread.selector, keys);
  }
  return keys;
}

/// All that makes a class, within one workload.
struct Signature {
  std::string_view space;
  bool node_bound = false;
  bool terminating = false;
  std::int32_t priority = 0;
  std::string_view own_forecast;
  Resources requests;
  std::vector<std::pair<std::string_view, std::string_view>> labels;
  std::vector<std::pair<std::string_view, std::vector<NodeAffinity>>> volumes;
  Constraints constraints;
  Tenancy::Key tenancy;
  HostNeeds needs;

  auto operator<=>(const Signature&) const = default;
};

Signature signature_of(const Snapshot& snapshot, const Pod& pod, const Keys& keys) {
  Signature signature{pod.space, pod.node_bound, pod.terminating(), pod.priority, {}, pod.requests, {},
                      {},        pod.constraints};
  if (pod.node_bound && !pod.node.empty()) signature.constraints.node_affinity.reset();
  if (snapshot.forecast.pods.contains(pod.name)) signature.own_forecast = pod.name;
  for (const auto& [key, value] : pod.labels) {
    if (keys.contains(key)) signature.labels.emplace_back(key, value);
  }
  for (const std::string& claim : pod.claims) {
    const auto volume = snapshot.volumes.find(claim);
    if (volume != snapshot.volumes.end())
      signature.volumes.emplace_back(volume->second.driver, volume->second.reach);
  }
  return signature;
}

}  // namespace

std::vector<PodClass> classify(const Snapshot& snapshot, const Tenancy& tenancy, const HostNeedsFinder& needs,
                               std::vector<ClassId>& class_of) {
  struct Siblings {
    int workload = -1;
    std::map<Signature, ClassId> classes;
  };
  const Keys keys = selected_keys(snapshot);
  std::unordered_map<std::string_view, Siblings> families;
  std::vector<PodClass> classes;
  int workloads = 0;
  class_of.clear();
  for (const Pod& pod : snapshot.pods) {
    Siblings& family = families[pod.workload];
    if (family.classes.empty() && !pod.workload.empty()) family.workload = workloads++;
    Signature signature = signature_of(snapshot, pod, keys);
    signature.tenancy = tenancy.key_of(pod);
    signature.needs = needs.of(pod);
    const auto [entry, fresh] =
        family.classes.try_emplace(std::move(signature), static_cast<ClassId>(classes.size()));
    if (fresh) {
      classes.push_back({.example = &pod,
                         .constraints = entry->first.constraints,
                         .workload = family.workload,
                         .node_bound = pod.node_bound,
                         .terminating = pod.terminating(),
                         .tenant = tenancy.tenant_of(pod),
                         .needs = entry->first.needs});
    }
    ++classes[entry->second].pods;
    class_of.push_back(entry->second);
  }
  return classes;
}

}  // namespace stowage

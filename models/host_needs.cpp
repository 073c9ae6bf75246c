#include "models/host_needs.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cluster/platform.hpp"
#include "models/node_filter.hpp"
#include "models/scopes.hpp"

namespace stowage {
namespace {

void note_known(HostNeeds::Names& names, std::string_view name) {
  if (!name.empty()) names.emplace(name);
}

constexpr PlatformLabels windows_build_labels = {"node.kubernetes.io/windows-build",
                                                 "node.kubernetes.io/windows-build"};

std::string_view windows_build_of(const Node& node) { return label_or(node, windows_build_labels, ""); }

void note_platform(HostNeeds& seen, const Node& node) {
  note_known(seen.systems, os_of(node));
  note_known(seen.architectures, architecture_of(node));
  note_known(seen.windows_builds, windows_build_of(node));
}

/// The values of a node label that a pod's rules ask for, prefer or tolerate by name.
HostNeeds::Names values_named_by(const Constraints& rules, const PlatformLabels& keys) {
  HostNeeds::Names values;
  const auto read = [&](const Selector& selector) {
    for (const Requirement& each : selector.requirements) {
      if (each.op == Requirement::Operator::in && among(each.key, keys))
        values.insert(each.values.begin(), each.values.end());
    }
  };
  read(rules.node_selector);
  if (rules.node_affinity) {
    for (const NodeTerm& term : rules.node_affinity->terms) read(term.labels);
  }
  for (const PreferredNodeTerm& wish : rules.preferred_nodes) read(wish.term.labels);
  for (const Toleration& each : rules.tolerations) {
    if (each.value && among(each.key, keys)) values.insert(*each.value);
  }
  return values;
}

}  // namespace

HostNeeds::Gap HostNeeds::gap_on(const Node& node) const {
  const auto outside = [](const Names& names, std::string_view name) {
    return !names.empty() && !name.empty() && !names.contains(name);
  };
  if (outside(systems, os_of(node))) return {Gap::Kind::system, os_of(node)};
  if (outside(windows_builds, windows_build_of(node))) return {Gap::Kind::system, windows_build_of(node)};
  for (const std::string& driver : node.missing_drivers) {
    if (drivers.contains(driver)) return {Gap::Kind::driver, driver};
  }
  for (const std::string& feature : node.missing_features) {
    if (features.contains(feature)) return {Gap::Kind::feature, feature};
  }
  if (outside(architectures, architecture_of(node))) return {Gap::Kind::architecture, architecture_of(node)};
  return {};
}

HostNeedsFinder::HostNeedsFinder(const Snapshot& snapshot, const Settings& settings)
    : snapshot_(snapshot),
      settings_(settings),
      any_architecture_(settings.allow.holds.contains(Hold::cross_architecture)) {
  for (const Node& node : snapshot.nodes) {
    note_platform(cluster_, node);
    cluster_.drivers.insert(node.missing_drivers.begin(), node.missing_drivers.end());
    cluster_.features.insert(node.missing_features.begin(), node.missing_features.end());
  }
  any_architecture_ |= cluster_.architectures.size() < 2;
  if (any_architecture_ && cluster_.systems.size() < 2) return;
  for (const Pod& pod : snapshot.pods) {
    if (!pod.ready || pod.workload.empty() || pod.node_bound) continue;
    if (const auto node = snapshot.find_node(pod.node))
      note_platform(proven_[pod.workload], snapshot.nodes[*node]);
  }
}

HostNeeds::Names HostNeedsFinder::systems_for(const Pod& pod, const Node* home) const {
  if (!pod.os.empty()) return {pod.os};
  if (cluster_.systems.size() < 2) return {};
  if (home != nullptr && !os_of(*home).empty()) return {std::string(os_of(*home))};
  if (auto named = values_named_by(pod.constraints, os_labels); !named.empty()) return named;
  const auto siblings = proven_.find(pod.workload);
  if (siblings != proven_.end() && !siblings->second.systems.empty()) return siblings->second.systems;
  // A pod that says nothing is for Linux, unless its selectors leave it no such node.
  const auto suits = [&](const Node& node) { return os_of(node) == "linux" && wants(pod.constraints, node); };
  return std::ranges::any_of(snapshot_.nodes, suits) ? HostNeeds::Names{"linux"} : HostNeeds::Names{};
}

HostNeeds::Names HostNeedsFinder::architectures_for(const Pod& pod, const Node* home) const {
  HostNeeds::Names known;
  if (any_architecture_ || is_allowed(Hold::cross_architecture, settings_, snapshot_, pod)) return known;
  if (home != nullptr) note_known(known, architecture_of(*home));
  if (const auto siblings = proven_.find(pod.workload); siblings != proven_.end())
    known.insert(siblings->second.architectures.begin(), siblings->second.architectures.end());
  // A pod that has run nowhere has no architecture to keep.
  if (!known.empty()) known.merge(values_named_by(pod.constraints, architecture_labels));
  return known;
}

HostNeeds HostNeedsFinder::of(const Pod& pod) const {
  if (pod.node_bound) return {};
  const auto at = snapshot_.find_node(pod.node);
  const Node* home = at ? &snapshot_.nodes[*at] : nullptr;
  HostNeeds needs{systems_for(pod, home), architectures_for(pod, home)};
  if (home != nullptr && cluster_.windows_builds.size() > 1 && !windows_build_of(*home).empty()) {
    needs.windows_builds = values_named_by(pod.constraints, windows_build_labels);
    needs.windows_builds.emplace(windows_build_of(*home));
  }
  const auto need_driver = [&](std::string_view driver) {
    if (cluster_.drivers.contains(driver)) needs.drivers.emplace(driver);
  };
  std::ranges::for_each(pod.drivers, need_driver);
  for (const std::string& claim : pod.claims) {
    const auto volume = snapshot_.volumes.find(claim);
    if (volume != snapshot_.volumes.end()) need_driver(volume->second.driver);
  }
  for (const std::string& feature : pod.features) {
    if (cluster_.features.contains(feature)) needs.features.insert(feature);
  }
  return needs;
}

}  // namespace stowage

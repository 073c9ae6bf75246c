// The oracle's guard rails, and its search for a way to survive a loss.

#include <algorithm>

#include "tests/support/oracle.hpp"

namespace stowage::testing {
namespace {

bool passes(const std::vector<std::string>& listed, const std::string& name) {
  return listed.empty() || std::ranges::count(listed, name) > 0;
}

}  // namespace

bool Oracle::is_in(const PodScope& scope, const Pod& pod) const {
  const auto is_listed = [&](const PodVolume& volume) { return passes(scope.volumes, volume.name); };
  return passes(scope.namespaces, pod.space) &&
         passes(scope.pools, pod.node.empty() ? "" : node(pod.node).pool) &&
         (!scope.selector || scope.selector->matches(pod.labels)) &&
         (scope.volumes.empty() || std::ranges::any_of(pod.volumes, is_listed));
}

bool Oracle::allows(Hold hold, const Pod& pod, const std::string& volume) const {
  return settings_.allow.holds.contains(hold) || std::ranges::any_of(settings_.lift, [&](const Lift& lift) {
           return lift.holds.contains(hold) && is_in(lift.pods, pod) &&
                  (volume.empty() || passes(lift.pods.volumes, volume));
         });
}

bool Oracle::keeps_data(const Pod& pod) const {
  if (pod.volumes.empty()) return pod.local_storage && !allows(Hold::local_storage, pod);
  return std::ranges::any_of(pod.volumes, [&](const PodVolume& volume) {
    const bool is_empty_dir = volume.kind == PodVolume::Kind::empty_dir;
    return !allows(Hold::local_storage, pod, volume.name) &&
           (!is_empty_dir || !allows(Hold::empty_dir, pod, volume.name));
  });
}

bool Oracle::may_start_first(const Pod& pod) const {
  const auto lifts = [&](const Lift& lift) { return lift.start_first && is_in(lift.pods, pod); };
  const auto is_shared = [&](const std::string& claim) {
    return snapshot_.volumes.contains(claim) && !snapshot_.volumes.at(claim).single_node;
  };
  const auto has_room = [&](const auto& use) { return use.second <= snapshot_.quota_room.at(use.first); };
  return pod.may_start_first && !pod.node.empty() && (pod.ready || !node(pod.node).ready) &&
         (settings_.allow.start_first || std::ranges::any_of(settings_.lift, lifts)) &&
         std::ranges::all_of(pod.claims, is_shared) && std::ranges::all_of(pod.quota_use, has_room);
}

std::string Oracle::count_against_caps(const Move& move, std::map<std::string, Amount>& taken) const {
  const auto [in_all, per_node] = settings_.waves;
  if (in_all > 0 && ++taken["moves"] > in_all) return "is one move too many";
  for (const std::string& each : {move.from, move.to}) {
    if (per_node > 0 && ++taken["node " + each] > per_node) return "is one move too many for " + each;
  }
  for (const auto& [quota, use] : original(move.pod).quota_use) {
    taken["quota " + quota] += move.start_first ? use : 0;
    if (move.start_first && taken["quota " + quota] > snapshot_.quota_room.at(quota))
      return "is over its quota";
  }
  return "";
}

bool Oracle::keeps_enough_nodes(const Names& released) const {
  for (const LeastNodes& least : settings_.least_nodes) {
    std::map<std::pair<std::string, std::string>, std::pair<int, int>> had_and_kept;
    for (const Node& host : nodes()) {
      if (fatal(host.name) || host.cordoned || host.being_removed || host.control_plane) continue;
      auto& [had, kept] =
          had_and_kept[{least.pool.empty() ? "" : host.pool, least.zone.empty() ? "" : host.zone}];
      had += host.like.empty() ? 1 : 0;
      kept += released.contains(host.name) ? 0 : 1;
    }
    for (const auto& [place, counts] : had_and_kept) {
      const bool meant = (least.pool == "*" || least.pool == place.first) &&
                         (least.zone == "*" || least.zone == place.second);
      if (meant && counts.second < std::min(counts.first, least.nodes)) return false;
    }
  }
  return true;
}

std::vector<std::string> Oracle::remove(const Names& nodes) {
  gone_.insert(nodes.begin(), nodes.end());
  std::vector<std::string> lost;
  for (auto& [name, pod] : pods_) {
    if (!nodes.contains(pod.node)) continue;
    pod.node.clear();
    if (!pod.workload.empty() && !pod.node_bound && !pod.terminating()) lost.push_back(name);
  }
  return lost;
}

bool Oracle::can_place(const std::vector<std::string>& names, int spare) {
  if (std::ssize(names) <= spare) return true;
  for (const std::string& name : names) {
    std::vector<std::string> rest = names;
    std::erase(rest, name);
    for (const Node& host : snapshot_.nodes) {
      if (gone_.contains(host.name) || !refusals(name, host.name).empty()) continue;
      pods_.at(name).node = host.name;
      const bool found = can_place(rest, spare);
      pods_.at(name).node.clear();
      if (found) return true;
    }
  }
  return false;
}

}  // namespace stowage::testing

#include "models/scopes.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stowage {
namespace {

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool has_listed_volume(const PodScope& scope, const Pod& pod) {
  const auto is_listed = [&](std::string_view claim) {
    return lists(scope.volumes, claim) || lists(scope.volumes, claim.substr(claim.find('/') + 1));
  };
  return std::ranges::any_of(pod.claims, is_listed) ||
         std::ranges::any_of(pod.volumes,
                             [&](const PodVolume& each) { return lists(scope.volumes, each.name); });
}

bool is_on_data(Hold hold) { return hold == Hold::empty_dir || hold == Hold::local_storage; }

bool grants(const std::set<Hold>& holds, Hold hold) {
  return holds.contains(hold) || (hold == Hold::empty_dir && holds.contains(Hold::local_storage));
}

}  // namespace

bool is_in_scope(const PodScope& scope, const Snapshot& snapshot, const Pod& pod) {
  if (!scope.namespaces.empty() && !lists(scope.namespaces, pod.space)) return false;
  if (scope.selector && !scope.selector->matches(pod.labels)) return false;
  if (!scope.volumes.empty() && !has_listed_volume(scope, pod)) return false;
  if (scope.pools.empty()) return true;
  const auto node = snapshot.find_node(pod.node);
  return node && lists(scope.pools, snapshot.nodes[*node].pool);
}

bool is_allowed(Hold hold, const Settings& settings, const Snapshot& snapshot, const Pod& pod,
                std::string_view volume) {
  return grants(settings.allow.holds, hold) || std::ranges::any_of(settings.lift, [&](const Lift& lift) {
           const bool for_others =
               is_on_data(hold) && !lift.pods.volumes.empty() && !lists(lift.pods.volumes, volume);
           return grants(lift.holds, hold) && !for_others && is_in_scope(lift.pods, snapshot, pod);
         });
}

bool is_allowed_to_start_first(const Settings& settings, const Snapshot& snapshot, const Pod& pod) {
  return settings.allow.start_first || std::ranges::any_of(settings.lift, [&](const Lift& lift) {
           return lift.start_first && is_in_scope(lift.pods, snapshot, pod);
         });
}

bool has_scopes_by_pool(const Settings& settings) {
  return std::ranges::any_of(settings.hold, [](const PodScope& scope) { return !scope.pools.empty(); }) ||
         std::ranges::any_of(settings.lift, [](const Lift& lift) { return !lift.pods.pools.empty(); });
}

std::vector<std::string> idle_guard_rails(const Settings& settings, const Snapshot& snapshot) {
  std::vector<std::string> warnings;
  const auto check = [&](std::string_view list, std::size_t at, const PodScope& scope) {
    const auto names_a_pod = [&](const PodScope& part) {
      return std::ranges::any_of(snapshot.pods,
                                 [&](const Pod& pod) { return is_in_scope(part, snapshot, pod); });
    };
    const std::size_t before = warnings.size();
    for (const auto& [names, what] :
         {std::pair(&PodScope::namespaces, "namespace"), std::pair(&PodScope::pools, "pool"),
          std::pair(&PodScope::volumes, "volume")}) {
      for (const std::string& name : scope.*names) {
        PodScope part;
        part.*names = {name};
        if (!names_a_pod(part))
          warnings.push_back(
              fmt::format("item {} of `{}` names the {} {}, which no pod has", at + 1, list, what, name));
      }
    }
    if (warnings.size() == before && !names_a_pod(scope))
      warnings.push_back(fmt::format("item {} of `{}` matches no pod", at + 1, list));
  };
  for (std::size_t at = 0; at < settings.hold.size(); ++at) check("hold", at, settings.hold[at]);
  for (std::size_t at = 0; at < settings.lift.size(); ++at) check("lift", at, settings.lift[at].pods);
  for (std::size_t at = 0; at < settings.least_nodes.size(); ++at) {
    if (std::ranges::none_of(
            snapshot.nodes, [&](const Node& node) { return counts_towards(settings.least_nodes[at], node); }))
      warnings.push_back(fmt::format("item {} of `least_nodes` matches no node", at + 1));
  }
  return warnings;
}

bool counts_towards(const LeastNodes& least, const Node& node) {
  const auto matches = [](const std::string& wanted, const std::string& has) {
    return wanted.empty() || wanted == "*" || wanted == has;
  };
  return matches(least.pool, node.pool) && matches(least.zone, node.zone);
}

}  // namespace stowage

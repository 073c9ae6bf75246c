#include "models/holds.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "models/class_index.hpp"
#include "models/scopes.hpp"

namespace stowage {
namespace {

constexpr std::int32_t system_critical_priority = 2'000'000'000;

/// A snapshot that left out the owner's apiVersion gives the kind alone.
bool names_controller(std::string_view listed, std::string_view controller) {
  if (controller.find('/') == std::string_view::npos) listed.remove_prefix(listed.find('/') + 1);
  return lower_case(listed) == lower_case(controller);
}

}  // namespace

bool is_serving(const Snapshot& snapshot, const Pod& pod) {
  const auto node = snapshot.find_node(pod.node);
  return pod.ready && node && snapshot.nodes[*node].ready;
}

bool is_opted_out(const Pod& pod, Timestamp time) { return pod.opted_out || pod.opted_out_until > time; }

std::vector<std::string> unmodelled_features(const Pod& pod, const Settings& settings) {
  std::vector<std::string> features = pod.unsupported;
  for (const std::string& scheduler : settings.schedulers) std::erase(features, "scheduler " + scheduler);
  return features;
}

Holds::Holds(const Snapshot& snapshot, const Settings& settings, std::span<const Workload> workloads)
    : snapshot_(snapshot), settings_(settings), workloads_(workloads) {
  for (const Pod& pod : snapshot.pods) {
    for (const std::string& claim : pod.claims) ++users_of_claim_[claim];
  }
}

std::vector<std::string> Holds::unsupported(const Pod& pod) const {
  std::vector<std::string> features = unmodelled_features(pod, settings_);
  for (const std::string& claim : pod.claims) {
    const auto volume = snapshot_.volumes.find(claim);
    if (volume == snapshot_.volumes.end()) {
      features.emplace_back("a volume claim that is unbound or not in the snapshot");
    } else if (volume->second.single_node &&
               users_of_claim_.at(claim) > std::ranges::count(pod.claims, claim)) {
      features.emplace_back("a single-node volume shared with another pod");
    }
  }
  const auto unreadable = [&](const PodTerm& term) { return lacks_namespace_labels(snapshot_, term); };
  if (std::ranges::any_of(pod.constraints.affinity, unreadable) ||
      std::ranges::any_of(pod.constraints.anti_affinity, unreadable)) {
    features.emplace_back("a namespace selector, with no namespaces in the snapshot");
  }
  make_sorted_set(features);
  return features;
}

bool Holds::applies(Hold hold, const Pod& pod, const PodClass& kind, const Node& node) const {
  switch (hold) {
    case Hold::node_bound:
      return pod.node_bound;
    case Hold::terminating:
      return pod.terminating();
    case Hold::unowned:
      return pod.controller == Controller::none || kind.workload < 0;
    case Hold::opted_out:
      return node.do_not_disrupt || is_opted_out(pod, snapshot_.time);
    case Hold::budget:
      return kind.budgets.size() > 1 ||
             (!kind.budgets.empty() && snapshot_.budgets[kind.budgets[0]].allowed < 1);
    case Hold::unreachable:
      return pod.controller == Controller::stateful_set && !node.ready;
    case Hold::unsupported:
      return !unsupported(pod).empty();
    case Hold::sole_replica:
      return kind.workload >= 0 && (workloads_[kind.workload].running == 1 ||
                                    (pod.ready && node.ready && workloads_[kind.workload].ready == 1));
    case Hold::job:
      return pod.controller == Controller::job || pod.runs_once;
    case Hold::critical:
      return pod.priority >= system_critical_priority;
    case Hold::local_storage:
    case Hold::empty_dir:
      return !held_volumes(hold, pod).empty();
    case Hold::config:
      return std::ranges::any_of(settings_.hold,
                                 [&](const PodScope& scope) { return is_in_scope(scope, snapshot_, pod); });
    case Hold::slow_start:
      return settings_.limits.slow_start_seconds > 0 &&
             static_cast<double>(pod.start_up_seconds) > settings_.limits.slow_start_seconds;
    case Hold::unknown_controller:
      return !pod.unknown_controller.empty();
    case Hold::degraded:
      return !degradation(pod, kind).empty();
    case Hold::cross_architecture:
      break;
  }
  return false;
}

bool Holds::is_lifted(Hold hold, const Pod& pod) const {
  if (hold == Hold::unknown_controller) {
    return std::ranges::any_of(settings_.controllers, [&](const std::string& listed) {
      return names_controller(listed, pod.unknown_controller);
    });
  }
  // The mark speaks for the pod in ordinary times, and cannot know of its siblings' trouble.
  const bool by_mark = pod.safe_to_evict && hold != Hold::degraded;
  return can_be_lifted(hold) && (by_mark || is_allowed(hold, settings_, snapshot_, pod));
}

std::vector<std::string_view> Holds::held_volumes(Hold hold, const Pod& pod) const {
  if (!pod.local_storage) return {};
  const auto holds_data = [](const PodVolume& volume) { return volume.kind != PodVolume::Kind::other; };
  if (hold == Hold::local_storage && std::ranges::none_of(pod.volumes, holds_data)) return {""};
  const auto kind = hold == Hold::empty_dir ? PodVolume::Kind::empty_dir : PodVolume::Kind::host_path;
  std::vector<std::string_view> names;
  for (const PodVolume& volume : pod.volumes) {
    if (volume.kind == kind && !is_allowed(hold, settings_, snapshot_, pod, volume.name))
      names.emplace_back(volume.name);
  }
  return names;
}

std::string Holds::obstacle_to_starting_first(const Pod& pod) const {
  if (!pod.may_start_first)
    return pod.why_not_first.empty() ? "it is no Deployment's pod" : pod.why_not_first;
  const auto node = snapshot_.find_node(pod.node);
  if (!node || pod.terminating()) return "it is not running";
  // Its replacement would hardly do better, and the move would wait for it in vain.
  if (!pod.ready && snapshot_.nodes[*node].ready) return "it is not Ready";
  for (const std::string& claim : pod.claims) {
    const auto volume = snapshot_.volumes.find(claim);
    if (volume == snapshot_.volumes.end() || volume->second.single_node)
      return fmt::format("only one node at a time may be able to mount {}", claim);
  }
  for (const auto& [quota, use] : pod.quota_use) {
    const auto room = snapshot_.quota_room.find(quota);
    if (room != snapshot_.quota_room.end() && use > room->second)
      return fmt::format("the quota {} has no room for a second copy", quota);
  }
  return "";
}

bool Holds::starts_first(const Pod& pod) const {
  return pod.may_start_first && is_allowed_to_start_first(settings_, snapshot_, pod) &&
         obstacle_to_starting_first(pod).empty();
}

bool Holds::yields_to_starting_first(Hold hold, const PodClass& kind) const {
  if (hold == Hold::budget) return kind.budgets.size() == 1 && snapshot_.budgets[kind.budgets[0]].yields;
  return hold == Hold::sole_replica || hold == Hold::critical;
}

std::vector<Hold> Holds::on(const Pod& pod, const PodClass& kind) const {
  std::vector<Hold> holds = on_eviction(pod, kind);
  if (!holds.empty() && starts_first(pod))
    std::erase_if(holds, [&](Hold hold) { return yields_to_starting_first(hold, kind); });
  return holds;
}

Ways Holds::ways_for(const Pod& pod, const PodClass& kind) const {
  const bool by_eviction = on_eviction(pod, kind).empty();
  if (!starts_first(pod) || !on(pod, kind).empty()) return {by_eviction, false, by_eviction};
  const bool by_mark_alone =
      applies(Hold::sole_replica, pod, kind, snapshot_.nodes[snapshot_.find_node(pod.node).value()]) &&
      !is_allowed(Hold::sole_replica, settings_, snapshot_, pod);
  return {by_eviction, true, by_eviction && !by_mark_alone};
}

std::string_view Holds::degradation(const Pod& pod, const PodClass& kind) const {
  if (kind.workload < 0) return {};
  const Workload& workload = workloads_[kind.workload];
  if ((workload.family_unready == 0 && !workload.short_of_members) || !is_serving(snapshot_, pod)) return {};
  if (pod.controller == Controller::stateful_set && kind.budgets.empty())
    return "its StatefulSet is short of a member, and has no budget";
  return workload.family_ready == 1 && workload.family_unready > 0 ? "it is the last Ready pod of several"
                                                                   : "";
}

std::vector<Hold> Holds::on_eviction(const Pod& pod, const PodClass& kind) const {
  if (pod.terminating()) return {Hold::terminating};
  const auto node = snapshot_.find_node(pod.node);
  if (!node) return unsupported(pod).empty() ? std::vector<Hold>{} : std::vector{Hold::unsupported};
  // Nothing could lift this one, so further reasons would only be noise.
  if (pod.node_bound) return {Hold::node_bound};
  std::vector<Hold> holds;
  for (std::size_t i = 0; i < hold_names.size(); ++i) {
    const auto hold = static_cast<Hold>(i);
    if (!is_lifted(hold, pod) && applies(hold, pod, kind, snapshot_.nodes[*node])) holds.push_back(hold);
  }
  return holds;
}

std::string Holds::describe(const std::vector<Hold>& holds, const Pod& pod, const PodClass& kind) const {
  std::vector<std::string> reasons;
  for (const Hold hold : holds) {
    const std::string more = detail(hold, pod, kind);
    reasons.push_back(more.empty() ? std::string(name_of(hold))
                                   : fmt::format("{} ({})", name_of(hold), more));
  }
  return fmt::format("{}", fmt::join(reasons, ", "));
}

std::string Holds::detail(Hold hold, const Pod& pod, const PodClass& kind) const {
  std::string cause = cause_of(hold, pod, kind);
  if (!yields_to_starting_first(hold, kind) || !is_allowed_to_start_first(settings_, snapshot_, pod))
    return cause;
  const std::string obstacle = obstacle_to_starting_first(pod);
  if (obstacle.empty()) return cause;
  return fmt::format("{}{}it cannot start first: {}", cause, cause.empty() ? "" : "; ", obstacle);
}

std::string Holds::cause_of(Hold hold, const Pod& pod, const PodClass& kind) const {
  if (hold == Hold::empty_dir || hold == Hold::local_storage)
    return fmt::format("{}", fmt::join(held_volumes(hold, pod), ", "));
  if (hold == Hold::unsupported) return fmt::format("{}", fmt::join(unsupported(pod), "; "));
  if (hold == Hold::slow_start) return fmt::format("took {} s to start", pod.start_up_seconds);
  if (hold == Hold::unreachable) return "its StatefulSet has no replacement yet";
  if (hold == Hold::unknown_controller) return pod.unknown_controller;
  if (hold == Hold::degraded) return std::string(degradation(pod, kind));
  if (hold != Hold::budget) return "";
  std::vector<std::string_view> names;
  names.reserve(kind.budgets.size());
  for (const int budget : kind.budgets) names.emplace_back(snapshot_.budgets[budget].name);
  return names.size() > 1 ? fmt::format("selected by {}", fmt::join(names, " and "))
                          : fmt::format("{} allows no disruption", names.at(0));
}

}  // namespace stowage

#include "planner/survey.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "cluster/family.hpp"
#include "cluster/input_error.hpp"
#include "cluster/traits.hpp"
#include "models/node_health.hpp"
#include "models/rules/eligibility.hpp"
#include "models/scopes.hpp"

namespace stowage {
namespace {

/// For a pod that is free to move, but could run on no other node.
std::optional<Blocker> blocker_by_need(const Problem& problem, PodId id) {
  const Pod& pod = problem.snapshot().pods[id];
  if (auto need = tying_need(problem, id))
    return Blocker{pod.node, pod.name, std::move(need->rule), std::move(need->reason)};
  if (pod.claims.empty() || !is_tied(problem, id)) return std::nullopt;
  for (const std::string& claim : pod.claims) {
    const Volume& volume = problem.snapshot().volumes.at(claim);
    if (!volume.reach.empty())
      return Blocker{pod.node, pod.name, "no-other-node", "it must stay within reach of " + volume.name};
  }
  return std::nullopt;
}

std::optional<Hold> blocking_hold(const Problem& problem, PodId id) {
  const PodFacts& facts = problem.pod(id);
  const Pod& pod = problem.snapshot().pods[id];
  if (facts.home == no_node || facts.movable) return std::nullopt;
  if (pod.controller == Controller::stateful_set && !problem.snapshot().nodes[facts.home].ready)
    return Hold::unreachable;
  if (!facts.needs_node) return std::nullopt;
  const std::vector<Hold> holds = problem.holds().on(pod, problem.kind(facts.kind));
  const auto firm = std::ranges::find_if_not(holds, can_be_lifted);
  return firm == holds.end() ? holds.front() : *firm;
}

void warn_of_tenancy(const Problem& problem, std::vector<std::string>& warnings) {
  const PartitionSettings& settings = problem.settings().partitions;
  const Tenancy& tenancy = problem.tenancy();
  const bool has_own_partitions = traits_of(problem.snapshot()).has_own_partitions;
  if (!settings.node_label.empty() && tenancy.partitions().count() == 1 && !has_own_partitions) {
    warnings.push_back(
        fmt::format("the label {} puts no node outside the default partition", settings.node_label));
  }
  for (const std::string& label : settings.non_exclusive) {
    if (!tenancy.partitions().find(label))
      warnings.push_back(
          fmt::format("partitions.non_exclusive names {}, but no node is in that partition", label));
  }
  std::set<std::string_view> seen;
  for (const PodClass& kind : problem.classes()) {
    const std::string& problem_text = kind.tenant.queue_problem;
    const bool names_a_queue = !std::get<0>(tenancy.key_of(*kind.example)).empty();
    if (problem_text.empty() || !names_a_queue || !seen.insert(problem_text).second) continue;
    warnings.push_back(fmt::format("{} counts for no queue: {}", kind.example->name, problem_text));
  }
}

void warn_of_guard_rails(const Problem& problem, std::vector<std::string>& warnings) {
  const Snapshot& snapshot = problem.snapshot();
  const Settings& settings = problem.settings();
  std::ranges::move(idle_guard_rails(settings, snapshot), std::back_inserter(warnings));
  const auto in_first_zone = [&](const Node& node) { return node.zone == snapshot.nodes.front().zone; };
  if (settings.survive == Survive::zone && std::ranges::all_of(snapshot.nodes, in_first_zone))
    warnings.emplace_back(
        "the cluster has one zone, and no plan can survive its loss; plans survive the loss of a node");
  if (settings.growth.autoscalers && snapshot.max_replicas.empty())
    warnings.emplace_back("growth.autoscalers keeps no room, as the snapshot has no HorizontalPodAutoscaler");
}

}  // namespace

std::vector<Blocker> blockers_of(const Problem& problem) {
  const Snapshot& snapshot = problem.snapshot();
  std::vector<std::optional<std::pair<Hold, PodId>>> firmest(problem.node_count());
  std::vector<std::optional<Blocker>> by_need(problem.node_count());
  for (const PodId pod : problem.movable()) {
    const NodeId home = problem.pod(pod).home;
    if (home != no_node && !by_need[home]) by_need[home] = blocker_by_need(problem, pod);
  }
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    const auto hold = blocking_hold(problem, pod);
    if (!hold) continue;
    auto& known = firmest[problem.pod(pod).home];
    if (!known || (can_be_lifted(known->first) && !can_be_lifted(*hold))) known = {*hold, pod};
  }
  std::vector<Blocker> blockers;
  for (NodeId node = 0; node < problem.existing_count(); ++node) {
    if (!problem.pins(node).empty()) {
      const Refusal& pin = problem.pins(node).front();
      blockers.push_back({snapshot.nodes[node].name, pin.pod, pin.rule, pin.reason});
    } else if (firmest[node]) {
      const auto [hold, pod] = *firmest[node];
      blockers.push_back({snapshot.nodes[node].name, snapshot.pods[pod].name, std::string(name_of(hold)),
                          problem.holds().detail(hold, snapshot.pods[pod], problem.kind_of(pod))});
    } else if (by_need[node]) {
      blockers.push_back(std::move(*by_need[node]));
    } else if (problem.node(node).standby) {
      const Standby& standby = *std::ranges::lower_bound(problem.standbys(), node, {}, &Standby::node);
      blockers.push_back({snapshot.nodes[node].name,
                          standby.pod == no_pod ? "" : snapshot.pods[standby.pod].name, "standby",
                          standby.why});
    }
  }
  return blockers;
}

std::vector<Objective> constant_objectives(const Model& model) {
  std::vector<Objective> constant;
  for (const Objective objective : all_objectives) {
    if (!model.term(objective).varies()) constant.push_back(objective);
  }
  return constant;
}

bool has_relative_prices(const Snapshot& snapshot) {
  // Nodes that are paid for have the price 0 in any unit.
  const auto is_free = [](const Node& node) { return node.price == 0; };
  const auto costs_money = [](const Node& node) { return node.price > 0; };
  return std::ranges::none_of(snapshot.nodes, costs_money) &&
         (snapshot.nodes.empty() || !std::ranges::all_of(snapshot.nodes, is_free));
}

std::vector<std::string> warnings_about(const Problem& problem) {
  const Snapshot& snapshot = problem.snapshot();
  const Limits& limits = problem.settings().limits;
  std::vector<std::string> warnings = signal_gaps(snapshot, problem.settings().health.model);
  for (const Sizes::Column& column : problem.sizes().columns()) {
    const double overcommit = limits.overcommit.of(column.kind, 1);
    if (overcommit == 1) continue;
    if (traits_of(snapshot).rejects_overcommit) {
      warnings.push_back(
          fmt::format("limits.overcommit is ignored for {}: Kubernetes would refuse it", column.name));
    } else if (column.curve < 0 && overcommit > limits.ceiling.of(column.kind, 1)) {
      warnings.push_back(
          fmt::format("{} has no usage or forecast, so load equals requests and limits.ceiling stops it "
                      "before limits.overcommit does",
                      column.name));
    }
  }
  warn_of_tenancy(problem, warnings);
  warn_of_guard_rails(problem, warnings);
  const auto unpriced =
      std::ranges::count_if(snapshot.nodes, [](const Node& node) { return !node.price && !node.is_virtual; });
  if (unpriced > 0 && !has_relative_prices(snapshot)) {
    warnings.push_back(
        fmt::format("{} of {} nodes have no price, and are priced by the `prices` setting, which may be in "
                    "other units than the rest",
                    unpriced, problem.node_count()));
  }
  return warnings;
}

void require_listed_pods(const Snapshot& snapshot, std::string_view purpose) {
  if (traits_of(snapshot).lists_pods) return;
  throw InputError(fmt::format(
      "YARN's replies list no containers, so there is nothing to {}. They serve `place` and `queues`",
      purpose));
}

Roster roster_of(const Problem& problem) {
  Roster roster;
  for (const Node& node : problem.snapshot().nodes) roster.nodes.push_back(node.name);
  for (PodId id = 0; id < problem.pod_count(); ++id) {
    const Pod& pod = problem.snapshot().pods[id];
    std::string family = family_of(pod);
    if (family == pod.workload || family == pod.name) family.clear();
    roster.pods.push_back(
        {pod.name, pod.uid, pod.workload, problem.pod(id).home, pod.terminating(), std::move(family)});
  }
  return roster;
}

}  // namespace stowage

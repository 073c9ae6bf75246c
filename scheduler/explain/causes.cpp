#include "scheduler/explain/causes.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "models/rules/eligibility.hpp"

namespace stowage {
namespace {

constexpr std::string_view start_first_remedy = "--allow start-first";

std::string remedy_for(Hold hold, const PodClass& kind) {
  switch (hold) {
    case Hold::unknown_controller:
      return "list its kind under `controllers` in the config, if it replaces an evicted pod safely";
    case Hold::unowned:
      return "give it a controller, or delete it";
    case Hold::opted_out:
      return "remove the mark against disruption";
    case Hold::budget:
      return kind.budgets.size() > 1 ? "leave it only one budget" : "let the budget allow a disruption";
    case Hold::unreachable:
      return "make sure that the node is off, then force-delete the pod";
    case Hold::unsupported:
      return "move it by hand";
    case Hold::config:
      return "take it out of `hold` in the config";
    case Hold::node_bound:
    case Hold::terminating:
      return "";
    default:
      return fmt::format("--allow {}", name_of(hold));
  }
}

Cause as_cause(const Refusal& refusal) { return {refusal.rule, refusal.pod, refusal.reason, refusal.remedy}; }

Cause cause_of_tie(const Problem& problem, PodId pod) {
  const std::string& name = problem.snapshot().pods[pod].name;
  const auto need = tying_need(problem, pod);
  if (!need) return {"no-other-node", name, "", "add a node that it may run on, or loosen what it asks for"};
  const bool liftable = need->rule == name_of(Hold::cross_architecture);
  return {need->rule, name, need->reason,
          liftable ? "--allow " + need->rule : "add a node that it can run on"};
}

}  // namespace

std::vector<Cause> holds_as_causes(const Problem& problem, PodId id) {
  const Pod& pod = problem.snapshot().pods[id];
  const PodClass& kind = problem.kind_of(id);
  std::vector<Cause> causes;
  const Holds& holds = problem.holds();
  for (const Hold hold : holds.on(pod, kind)) {
    const bool by_starting_first =
        holds.yields_to_starting_first(hold, kind) && holds.obstacle_to_starting_first(pod).empty();
    causes.push_back({std::string(name_of(hold)), pod.name, holds.detail(hold, pod, kind),
                      by_starting_first ? std::string(start_first_remedy) : remedy_for(hold, kind)});
  }
  return causes;
}

std::vector<Cause> causes_keeping(const Placement& start, NodeId id) {
  const Problem& problem = start.problem();
  const Node& node = problem.snapshot().nodes[id];
  if (node.control_plane || node.is_virtual) return {as_cause(problem.pins(id).front())};
  std::vector<Cause> causes;
  std::ranges::transform(problem.pins(id), std::back_inserter(causes), as_cause);
  std::vector<PodId> pods(start.pods_on(id).begin(), start.pods_on(id).end());
  std::ranges::sort(pods);
  for (const PodId pod : pods) {
    const Pod& spec = problem.snapshot().pods[pod];
    if (spec.terminating() && spec.controller == Controller::stateful_set && !node.ready) {
      causes.push_back({"unreachable", spec.name, "its StatefulSet has no replacement yet",
                        remedy_for(Hold::unreachable, problem.kind_of(pod))});
    } else if (problem.pod(pod).needs_node) {
      // A node's own mark holds all its pods, and is listed once.
      std::ranges::copy_if(
          holds_as_causes(problem, pod), std::back_inserter(causes),
          [&](const Cause& cause) { return cause.reason != "opted-out" || !node.do_not_disrupt; });
      if (is_tied(problem, pod)) causes.push_back(cause_of_tie(problem, pod));
    }
  }
  const auto standby = std::ranges::find(problem.standbys(), id, &Standby::node);
  if (standby != problem.standbys().end())
    causes.push_back(
        {"standby", standby->pod == no_pod ? "" : problem.snapshot().pods[standby->pod].name, standby->why});
  return causes;
}

std::string_view allowance_for(const Cause& cause) {
  constexpr std::string_view option = "--allow ";
  return cause.remedy.starts_with(option) ? std::string_view(cause.remedy).substr(option.size()) : "";
}

std::optional<Settings> allowing(Settings settings, std::span<const Cause> causes) {
  for (const Cause& cause : causes) {
    const auto* name = std::ranges::find(hold_names, allowance_for(cause));
    if (name != hold_names.end()) {
      settings.allow.holds.insert(static_cast<Hold>(name - hold_names.begin()));
    } else if (cause.remedy == start_first_remedy) {
      settings.allow.start_first = true;
    } else {
      return std::nullopt;
    }
  }
  return settings;
}

std::vector<std::string> reasons_of(std::span<const Cause> causes) {
  std::set<std::string> reasons;
  for (const Cause& cause : causes) reasons.insert(cause.reason);
  return {reasons.begin(), reasons.end()};
}

}  // namespace stowage

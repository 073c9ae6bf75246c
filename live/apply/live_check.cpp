#include "live/apply/live_check.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/family.hpp"
#include "cluster/input_error.hpp"
#include "formats/kubernetes/gaps.hpp"
#include "planner/replay.hpp"
#include "planner/verify.hpp"
#include "planner/waves/wave_builder.hpp"

namespace stowage {
namespace {

std::optional<std::string> described(const Verdict& verdict) {
  if (!verdict.violation) return std::nullopt;
  const auto& [wave, rule, message] = *verdict.violation;
  return fmt::format("it breaks the rule \"{}\"{}: {}", rule,
                     wave > 0 ? fmt::format(" in wave {}", wave) : "", message);
}

std::optional<std::string> lack_of_open_room(const Snapshot& snapshot, const Settings& settings,
                                             const Wave& wave) {
  const Model model(snapshot, settings);
  const Problem& problem = model.problem();
  State state(model);
  state.set_all_spare(true);
  WaveBuilder builder(state);
  for (const Move& move : wave) {
    if (move.from.empty()) continue;
    const PodId pod = snapshot.find_pod(move.pod).value();
    if (!problem.pod(pod).movable)
      return fmt::format("{} is held: {}", move.pod,
                         problem.holds().describe(snapshot.pods[pod], problem.kind_of(pod)));
    if (const Ways ways = problem.mobility(pod).ways;
        !(move.start_first ? ways.by_starting_first : ways.by_eviction))
      return fmt::format("{} may no longer {}", move.pod, move.start_first ? "start first" : "be evicted");
    const auto takes_it = [&](NodeId node) { return builder.add(pod, node); };
    const auto planned = snapshot.find_node(move.to);
    if (!(planned && takes_it(*planned)) &&
        std::ranges::none_of(problem.eligible_nodes(problem.pod(pod).kind), takes_it))
      return fmt::format("no open node would take {}", move.pod);
  }
  return std::nullopt;
}

}  // namespace

LiveState read_live_state(const PatientApi& api, ClusterCache& cache) {
  LiveState state;
  api.persist([&] { state = cache.read(); });
  for (Budget& budget : state.snapshot.budgets)
    budget.allowed = std::max(budget.allowed, state.budgets.at(budget.name).allowed_when_healthy);
  // The StatefulSets themselves are asked instead.
  for (Pod& pod : state.snapshot.pods) std::erase(pod.unsupported, waits_for_an_earlier_pod);
  return state;
}

int allowed_by(const PatientApi& api, const std::string& budget) {
  const ApiReply reply = api.send({.path = object_path("/apis/policy/v1", "poddisruptionbudgets", budget)});
  return reply.status == 404 ? std::numeric_limits<int>::max() : budget_status(reply.json()).allowed_now;
}

std::map<std::string, int> budgets_short_for(const LiveState& state, const Wave& wave) {
  std::multimap<std::string_view, const Budget*> by_space;
  for (const Budget& budget : state.snapshot.budgets) by_space.emplace(budget.space, &budget);
  std::map<std::string, int> needs;
  for (const Move& move : wave) {
    if (move.from.empty() || move.start_first) continue;
    const Pod& pod = state.snapshot.pods[state.snapshot.find_pod(move.pod).value()];
    for (auto [each, last] = by_space.equal_range(pod.space); each != last; ++each) {
      // A pod that is not Ready takes nothing from its budget.
      if (pod.ready && each->second->selector && each->second->selector->matches(pod.labels))
        ++needs[each->second->name];
    }
  }
  std::erase_if(needs,
                [&](const auto& need) { return state.budgets.at(need.first).allowed_now >= need.second; });
  return needs;
}

std::set<std::string> families_under(const Snapshot& snapshot, const std::string& budget, const Wave& wave) {
  const Budget& own = *std::ranges::find(snapshot.budgets, budget, &Budget::name);
  std::set<std::string> families;
  for (const Move& move : wave) {
    if (move.from.empty()) continue;
    const Pod& pod = snapshot.pods[snapshot.find_pod(move.pod).value()];
    if (pod.space == own.space && own.selector && own.selector->matches(pod.labels))
      families.insert(family_of(pod));
  }
  return families;
}

Settings settings_for(const Plan& plan, const Snapshot& snapshot, std::vector<std::string>& warnings) {
  Settings settings = plan.settings.value_or(Settings{});
  if (settings.forecast.from_usage && snapshot.forecast.empty()) {
    settings.limits.ceiling = Limits{}.ceiling;
    settings.limits.reserve = 0;
    warnings.emplace_back(
        "the plan was made with measured usage. Without --usage, requests are checked but not its load "
        "ceilings or its reserve");
  }
  const auto has_signals = [](const Node& node) { return !node.signals.empty(); };
  const auto is_outside = [](const HealthModel::Term& term) {
    return std::ranges::count(HealthModel::built_in, term.signal) == 0;
  };
  if (std::ranges::any_of(settings.health.model.terms, is_outside) &&
      std::ranges::none_of(snapshot.nodes, has_signals)) {
    settings.health.model = {};
    warnings.emplace_back(
        "the plan's health model needs signals. Without --signals, nodes are graded by the default model");
  }
  return settings;
}

std::optional<std::string> fault_in(const Snapshot& snapshot, const Settings& settings, const Plan& plan) {
  return described(verify_with(Scoring::objectives, snapshot, settings, plan, nullptr));
}

std::optional<std::vector<std::string>> outages_of(const Snapshot& snapshot, const Settings& settings,
                                                   const Plan& plan) {
  Verdict verdict = verify_with(Scoring::objectives, snapshot, settings, plan, nullptr);
  return verdict.violation ? std::nullopt : std::optional(std::move(verdict.outages));
}

Snapshot with_nodes_added(const Snapshot& snapshot, std::vector<Provision> provisions) {
  for (Provision& provision : provisions) provision.wave = 1;
  return after(snapshot, {.waves = std::vector<Wave>(1), .provision = std::move(provisions)});
}

std::optional<std::string> fault_without_steering(const Snapshot& snapshot, const Settings& settings,
                                                  const Plan& rest, int wave) {
  std::vector<Provision> due = rest.provision;
  std::erase_if(due, [&](const Provision& provision) { return provision.wave > wave + 1; });
  if (due.empty()) return lack_of_open_room(snapshot, settings, rest.waves[wave]);
  try {
    return lack_of_open_room(with_nodes_added(snapshot, due), settings, rest.waves[wave]);
  } catch (const InputError& unknown) {
    return unknown.what();
  }
}

}  // namespace stowage

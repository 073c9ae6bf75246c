#include "planner/replay.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/node_pins.hpp"
#include "models/refusal.hpp"
#include "models/stuck_pods.hpp"

namespace stowage {
namespace {

std::string why_not_cleared(const Problem& problem, const Pod& pod) {
  if (!problem.settings().allow.cleanup) return "that needs --allow cleanup";
  if (!pod.terminating()) return "it is not Terminating";
  const auto trouble = stuck(problem.snapshot(), problem.settings().limits, pod);
  if (!trouble) return "it is stopping normally";
  if (pod.node.empty()) return "it is on no node";
  return trouble->danger.empty() ? "another pod's required affinity names it" : trouble->danger;
}

std::string why_pinned(const Blocker& pin) {
  if (!pin.detail.empty()) return pin.detail;
  if (pin.reason == "opted-out") return (pin.pod.empty() ? "it" : pin.pod) + " is opted out";
  return pin.reason == "control-plane" ? "it is a control-plane node" : "it is a virtual node";
}

}  // namespace

Replay::Replay(const Model& model) : model_(model), state_(model), last_wave_(model.problem().pod_count()) {
  // Released nodes exist until the end.
  state_.set_all_spare(true);
}

std::optional<Violation> Replay::clear(std::span<const PodId> pods) {
  const Problem& problem = state_.problem();
  for (const PodId id : pods) {
    const Pod& pod = problem.snapshot().pods[id];
    if (!problem.pod(id).clearable) {
      return Violation{0, "cleanup",
                       fmt::format("{} may not be cleared: {}", pod.name, why_not_cleared(problem, pod))};
    }
    if (node_of(id) == no_node) return Violation{0, "cleanup", fmt::format("{} is cleared twice", pod.name)};
    state_.lift(id);
    done_.cleanup.push_back(id);
  }
  return std::nullopt;
}

std::optional<Violation> Replay::check_eviction(PodId id, NodeId to, Quotas& quotas) const {
  const Problem& problem = state_.problem();
  const Snapshot& snapshot = problem.snapshot();
  const Pod& pod = snapshot.pods[id];
  const auto number = static_cast<int>(done_.waves.size());
  const auto broken = [&](const char* rule, const std::string& what) {
    return Violation{number, rule, fmt::format("{} {}", pod.name, what)};
  };
  if (!problem.pod(id).movable)
    return broken("hold", "is held: " + problem.holds().describe(pod, problem.kind_of(id)));
  if (last_wave_[id] == number) return broken("wave", "moves twice in one wave");
  const NodeId from = node_of(id);
  if (from == no_node) return std::nullopt;
  if (from == to) return broken("wave", "is already on " + snapshot.nodes[to].name);
  if (snapshot.nodes[from].do_not_disrupt) return broken("hold", "is held: opted-out, by its node");
  if (last_wave_[id] > 0 && pod.pending()) return broken("wave", "was Pending, and may be placed only once");
  if (last_wave_[id] > 0 && problem.pod(id).ghost != no_pod) {
    return broken("wave", "is expected to stick when evicted, and may move only once");
  }
  const PodClass& kind = problem.kind_of(id);
  if (!quotas.workload_allows(id)) {
    const Workload& workload = problem.workloads()[kind.workload];
    return broken("replicas",
                  fmt::format("is one too many: a wave may evict {} of its workload's {} Ready replicas",
                              workload.per_wave(), workload.ready));
  }
  if (!quotas.budget_allows(id)) {
    const Budget& budget = snapshot.budgets[kind.budgets.front()];
    return broken("budget",
                  fmt::format("is one too many: budget {} allows {} at a time", budget.name, budget.allowed));
  }
  quotas.take(id);
  return std::nullopt;
}

std::optional<Violation> Replay::wave(std::span<const PlanSteps::Step> steps) {
  const Snapshot& snapshot = state_.problem().snapshot();
  done_.waves.emplace_back(steps.begin(), steps.end());
  const auto number = static_cast<int>(done_.waves.size());
  Quotas quotas(state_.problem());
  std::vector<std::pair<PodId, NodeId>> evicted;
  for (const auto [pod, to] : steps) {
    if (auto violation = check_eviction(pod, to, quotas)) return violation;
    last_wave_[pod] = number;
    if (node_of(pod) == no_node) continue;
    evicted.emplace_back(pod, node_of(pod));
    state_.evict(pod);
  }
  for (const auto [pod, to] : steps) {
    if (!state_.admits(pod, to)) {
      const Refusal refusal = state_.refusal(pod, to).value();
      return Violation{number, refusal.rule,
                       fmt::format("{} cannot go to {}: {}", snapshot.pods[pod].name, snapshot.nodes[to].name,
                                   refusal.reason)};
    }
    state_.put(pod, to);
  }
  for (const auto& [pod, from] : evicted) state_.vacate(pod, from);
  state_.commit();
  return std::nullopt;
}

std::optional<Violation> Replay::release(std::span<const NodeId> nodes) {
  const Problem& problem = state_.problem();
  for (const NodeId node : nodes) {
    state_.set_spare(node, false);
    if (!state_.placement().kept(node)) continue;
    const Node& host = problem.snapshot().nodes[node];
    std::string why = "it is not Ready, and holds a StatefulSet's pod";
    if (!problem.pins(node).empty()) why = why_pinned(problem.pins(node).front());
    for (const PodId pod : state_.placement().pods_on(node)) {
      if (problem.pod(pod).needs_node) why = "it still holds " + problem.snapshot().pods[pod].name;
    }
    return Violation{0, "release", fmt::format("{} cannot be released: {}", host.name, why)};
  }
  for (const auto& [name, pods] : pool_servers_of(problem.snapshot())) {
    if (std::ranges::none_of(pods, [&](PodId pod) { return state_.placement().kept(problem.pod(pod).home); }))
      return Violation{0, "release",
                       fmt::format("{} serves from a pool of its own, and would lose its last node", name)};
  }
  for (const auto& rule : state_.rules()) {
    if (auto complaint = rule->complaint(state_.placement()))
      return Violation{0, std::string(rule->name()), *complaint};
  }
  return std::nullopt;
}

std::optional<Violation> Replay::whole(const PlanSteps& steps) {
  if (auto violation = clear(steps.cleanup)) return violation;
  for (const auto& each : steps.waves) {
    if (auto violation = wave(each)) return violation;
  }
  return release(steps.release);
}

}  // namespace stowage

#include "planner/steps/interpreter.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/node_pins.hpp"
#include "models/scopes.hpp"
#include "models/stuck_pods.hpp"
#include "planner/resilience.hpp"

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

std::string why_pinned(const Refusal& pin) {
  if (!pin.reason.empty()) return pin.reason;
  if (pin.rule == "opted-out") return (pin.pod.empty() ? "it" : pin.pod) + " is opted out";
  return pin.rule == "control-plane" ? "it is a control-plane node" : "it is a virtual node";
}

std::string why_not_first(const Problem& problem, const Pod& pod) {
  if (!is_allowed_to_start_first(problem.settings(), problem.snapshot(), pod))
    return "that needs --allow start-first";
  return problem.holds().obstacle_to_starting_first(pod);
}

Refusal about(const Problem& problem, PodId pod, std::string rule, std::string_view what) {
  return {std::move(rule), fmt::format("{} {}", problem.snapshot().pods[pod].name, what)};
}

}  // namespace

Interpreter::Interpreter(State& state) : state_(state), allowance_(state.problem()) {}

void Interpreter::apply(const Step& step) {
  take_effect(step, state_);
  if (!is_departure(step.kind)) return;
  departures_.push_back(step);
  allowance_.count(step, 1);
}

void Interpreter::apply(std::span<const Step> steps) {
  for (const Step& step : steps) apply(step);
}

void Interpreter::end_wave() {
  for (const Step& step : departures_) {
    step.kind == StepKind::detach ? state_.retire(step.pod, step.from) : state_.vacate(step.pod, step.from);
    allowance_.count(step, -1);
  }
  departures_.clear();
}

void Interpreter::revert(Mark mark) {
  state_.revert(mark.state);
  for (; departures_.size() > mark.departures; departures_.pop_back())
    allowance_.count(departures_.back(), -1);
}

std::optional<Refusal> Interpreter::check(const Step& step, bool explained) const {
  switch (step.kind) {
    case StepKind::clear:
      return check_clear(step);
    case StepKind::stop:
    case StepKind::detach:
      return check_departure(step);
    case StepKind::start:
      return check_start(step, explained);
    case StepKind::release:
      return check_release(step);
    case StepKind::provision:
      return check_provision(step);
  }
  return std::nullopt;
}

Refusal Interpreter::as_held(PodId pod) const {
  const Problem& problem = state_.problem();
  return about(problem, pod, "hold",
               "is held: " + problem.holds().describe(problem.snapshot().pods[pod], problem.kind_of(pod)));
}

std::optional<Refusal> Interpreter::check_clear(const Step& step) const {
  const Problem& problem = state_.problem();
  if (!problem.pod(step.pod).clearable) {
    return about(problem, step.pod, "cleanup",
                 "may not be cleared: " + why_not_cleared(problem, problem.snapshot().pods[step.pod]));
  }
  if (state_.placement().node_of(step.pod) == no_node)
    return about(problem, step.pod, "cleanup", "is cleared twice");
  return std::nullopt;
}

std::optional<Refusal> Interpreter::check_departure(const Step& step) const {
  const Problem& problem = state_.problem();
  const Snapshot& snapshot = problem.snapshot();
  const PodFacts& facts = problem.pod(step.pod);
  const auto broken = [&](const char* rule, std::string_view what) {
    return about(problem, step.pod, rule, what);
  };
  if (!facts.movable) return as_held(step.pod);
  if (state_.placement().node_of(step.pod) == no_node) return broken("wave", "moves twice in one wave");
  if (step.from == step.to) return broken("wave", "is already on " + snapshot.nodes[step.to].name);
  if (snapshot.nodes[step.from].do_not_disrupt) return broken("hold", "is held: opted-out, by its node");
  if (facts.home == no_node) return broken("wave", "was Pending, and may be placed only once");
  if (facts.ghost != no_pod && step.from != facts.home)
    return broken("wave", "is expected to stick when evicted, and may move only once");
  if (auto refusal = check_way(step)) return refusal;
  const auto excess = allowance_.refusal(step);
  return excess ? std::optional(about(problem, step.pod, excess->rule, excess->reason)) : std::nullopt;
}

std::optional<Refusal> Interpreter::check_way(const Step& departure) const {
  const Problem& problem = state_.problem();
  const Ways ways = problem.mobility(departure.pod).ways;
  if (departure.kind == StepKind::detach ? ways.by_starting_first : ways.by_eviction) return std::nullopt;
  const Pod& pod = problem.snapshot().pods[departure.pod];
  const PodClass& kind = problem.kind_of(departure.pod);
  const Holds& holds = problem.holds();
  if (departure.kind == StepKind::stop) {
    return about(
        problem, departure.pod, "hold",
        "may move only by starting first: " + holds.describe(holds.on_eviction(pod, kind), pod, kind));
  }
  return about(problem, departure.pod, "start-first", "may not start first: " + why_not_first(problem, pod));
}

std::optional<Refusal> Interpreter::check_start(const Step& step, bool explained) const {
  const Problem& problem = state_.problem();
  if (!problem.pod(step.pod).movable) return as_held(step.pod);
  if (state_.placement().node_of(step.pod) != no_node)
    return about(problem, step.pod, "wave", "moves twice in one wave");
  if (step.start_first && step.from == no_node)
    return about(problem, step.pod, "start-first", "is Pending, and has no old copy to start beside");
  if (problem.is_new(step.to) && !state_.placement().kept(step.to)) {
    return about(
        problem, step.pod, "provision",
        fmt::format("cannot go to {}, which a later wave adds", problem.snapshot().nodes[step.to].name));
  }
  if (state_.admits(step.pod, step.to)) return std::nullopt;
  if (!explained) return Refusal{};
  const Refusal refusal = state_.refusal(step.pod, step.to).value();
  return about(problem, step.pod, refusal.rule,
               fmt::format("cannot go to {}: {}", problem.snapshot().nodes[step.to].name, refusal.reason));
}

std::optional<Refusal> Interpreter::check_release(const Step& step) const {
  const Problem& problem = state_.problem();
  const NodeId node = step.from;
  if (!problem.node(node).pinned && state_.placement().tenants(node) == 0) return std::nullopt;
  std::string why = "it is not Ready, and holds a StatefulSet's pod";
  if (!problem.pins(node).empty()) why = why_pinned(problem.pins(node).front());
  for (const PodId pod : state_.placement().pods_on(node)) {
    if (problem.pod(pod).needs_node) why = "it still holds " + problem.snapshot().pods[pod].name;
  }
  return Refusal{"release",
                 fmt::format("{} cannot be released: {}", problem.snapshot().nodes[node].name, why)};
}

std::optional<Refusal> Interpreter::check_provision(const Step& step) const {
  const Problem& problem = state_.problem();
  const bool exists = !problem.is_new(step.to) || state_.placement().kept(step.to);
  const std::string why = exists ? "it exists already" : problem.new_node(step.to).why_forbidden;
  if (why.empty()) return std::nullopt;
  return Refusal{"provision",
                 fmt::format("{} cannot be added: {}", problem.snapshot().nodes[step.to].name, why)};
}

std::optional<Refusal> Interpreter::refusal_to_end() const {
  const Problem& problem = state_.problem();
  for (const auto& [name, pods] : pool_servers_of(problem.snapshot())) {
    if (std::ranges::none_of(pods, [&](PodId pod) { return state_.placement().kept(problem.pod(pod).home); }))
      return Refusal{"release",
                     fmt::format("{} serves from a pool of its own, and would lose its last node", name)};
  }
  if (const SupplyCeiling* ceiling = state_.passed_ceiling())
    return Refusal{"provision", "the plan adds too many nodes: " + ceiling->limit};
  for (const auto& rule : state_.rules()) {
    if (auto complaint = rule->complaint(state_.placement()))
      return Refusal{std::string(rule->name()), *complaint};
  }
  return lack_of_room(state_);
}

}  // namespace stowage

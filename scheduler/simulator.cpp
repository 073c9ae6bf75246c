#include "scheduler/simulator.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "models/rules/capacity.hpp"
#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// A longer plan's waves are taken several at a time, which only leaves more room free than they need.
constexpr std::size_t most_stages = 16;

bool has_room(const State& state, PodId pod, NodeId node) {
  return fits(state.placement(), node, state.problem().pod(pod).kind, state.problem().sizes().nothing());
}

/// Takes a pod off its node. Returns that node if the pod can move only by starting first, and has left its
/// old copy there.
NodeId depart(State& state, PodId pod) {
  const NodeId from = state.placement().node_of(pod);
  if (from == no_node) return no_node;
  const Ways ways = state.problem().mobility(pod).ways;
  const bool lingers = ways.by_starting_first && !ways.falls_back;
  lingers ? state.detach(pod) : state.lift(pod);
  return lingers ? from : no_node;
}

void arrive(State& state, PodId pod, NodeId node, NodeId old_copy_on) {
  if (old_copy_on != no_node) state.retire(pod, old_copy_on);
  state.put(pod, node);
}

}  // namespace

Simulator::Simulator(const Model& model, const Guidance& guidance, bool careful)
    : guidance_(guidance),
      guide_steps_(steps_of({.waves = guidance.waves}, model.problem())),
      careful_(careful),
      ledger_(model.start()) {
  states_.emplace_back(model).set_all_spare(true);
  add_stages(model);
  if (!guidance.waves.empty() || std::ranges::count(guidance.released, true) > 0) add_end(model);
  before_move_.resize(states_.size());
}

/// The first `ended` waves of the chosen plan are over. Those up to `begun` still hold their old pods' room.
State& Simulator::add_state(const Model& model, std::size_t ended, std::size_t begun) {
  State& state = states_.emplace_back(model);
  state.set_all_spare(true);
  Interpreter interpreter(state);
  for (std::size_t wave = 1; wave <= begun; ++wave) {
    interpreter.apply(guide_steps_[wave]);
    if (wave <= ended) interpreter.end_wave();
  }
  state.commit();
  return state;
}

void Simulator::add_stages(const Model& model) {
  const std::size_t waves = guidance_.waves.size();
  const std::size_t stages = std::min(waves, most_stages);
  for (std::size_t stage = 0; stage < stages; ++stage)
    add_state(model, stage * waves / stages, (stage + 1) * waves / stages);
}

void Simulator::add_end(const Model& model) {
  State& state = add_state(model, guidance_.waves.size(), guidance_.waves.size());
  for (NodeId node = 0; node < problem().node_count(); ++node) state.set_spare(node, !released(node));
  state.commit();
  // What the plan ends with is not known while its new nodes are missing.
  if (guidance_.lacks_nodes) return;
  for (const auto& rule : state.rules()) {
    // `careful` decides on a rule that may lapse for a moment.
    if (!rule_type(rule->name()).lapses_between_moves && rule->settled(state.placement()))
      sound_at_end_.push_back(rule.get());
  }
}

/// The chosen plan's releases shrink the queues' maxima, for one.
const Rule* Simulator::spoilt_at_end() const {
  for (const Rule* rule : sound_at_end_) {
    if (!rule->settled(final_placement()) && rule->complaint(final_placement())) return rule;
  }
  return nullptr;
}

std::vector<const Placement*> Simulator::placements() const {
  std::vector<const Placement*> all;
  all.reserve(states_.size());
  for (const State& state : states_) all.push_back(&state.placement());
  return all;
}

void Simulator::book(const Entry& entry, int change) {
  const Partitions& partitions = problem().tenancy().partitions();
  const ClassId kind = problem().pod(entry.pod).kind;
  if (entry.from != no_node) ledger_.count(kind, partitions.of(entry.from), -change);
  if (entry.to != no_node) ledger_.count(kind, partitions.of(entry.to), change);
}

Simulator::Answer Simulator::try_in(State& state, PodId pod, NodeId node) const {
  const NodeId old_copy_on = depart(state, pod);
  if (state.admits(pod, node)) {
    arrive(state, pod, node, old_copy_on);
    const bool spoils = &state == &now() ? careful_ && !state.settled()
                                         : &state == &states_.back() && spoilt_at_end() != nullptr;
    return spoils ? Answer::not_now : Answer::yes;
  }
  const ClassId kind = problem().pod(pod).kind;
  const auto refuses_for_good = [&](const auto& rule) {
    return rule->scope() == Rule::Scope::node && rule->concerns(kind) &&
           !rule->admits(state.placement(), pod, node);
  };
  const bool for_good = !problem().eligible(kind).contains(node) || !has_room(state, pod, node) ||
                        std::ranges::any_of(state.rules(), refuses_for_good);
  return for_good ? Answer::never : Answer::not_now;
}

Simulator::Answer Simulator::try_move(PodId pod, NodeId node) {
  const NodeId from = placement().node_of(pod);
  if (from == node || !has_room(now(), pod, node)) return Answer::never;
  for (std::size_t tried = 0; tried < states_.size(); ++tried) {
    before_move_[tried] = states_[tried].mark();
    const Answer answer = try_in(states_[tried], pod, node);
    if (answer == Answer::yes) continue;
    for (std::size_t i = 0; i <= tried; ++i) states_[i].revert(before_move_[i]);
    return answer;
  }
  book(log_.emplace_back(pod, from, node), 1);
  return Answer::yes;
}

std::optional<Refusal> Simulator::refusal(PodId pod, NodeId node) {
  if (placement().node_of(pod) == node) return Refusal{"source", "it is the node to be left"};
  for (State& state : states_) {
    const State::Mark before = state.mark();
    const NodeId old_copy_on = depart(state, pod);
    std::optional<Refusal> found = state.refusal(pod, node);
    if (&state != &now()) {
      if (found) found = {"chosen-plan", "the chosen plan's moves need the place"};
      if (!found) arrive(state, pod, node, old_copy_on);
      if (const Rule* rule = found ? nullptr : spoilt_at_end())
        found = {"chosen-plan",
                 fmt::format("the chosen plan would end with the rule {} broken", rule->name())};
    } else if (!found && careful_) {
      arrive(state, pod, node, old_copy_on);
      for (const auto& rule : state.rules()) {
        if (!rule->settled(state.placement()))
          found = {std::string(rule->name()), "other pods would be left worse off"};
      }
    }
    state.revert(before);
    if (found) return found;
  }
  return std::nullopt;
}

void Simulator::withdraw(PodId pod) {
  book(log_.emplace_back(pod, placement().node_of(pod), no_node), 1);
  for (State& state : states_) state.lift(pod);
}

Simulator::Mark Simulator::mark() const {
  Mark mark{log_.size()};
  for (const State& state : states_) mark.states.push_back(state.mark());
  return mark;
}

void Simulator::revert(const Mark& mark) {
  for (; log_.size() > mark.moves; log_.pop_back()) book(log_.back(), -1);
  for (std::size_t i = 0; i < states_.size(); ++i) states_[i].revert(mark.states[i]);
}

std::vector<PlanSteps::Step> Simulator::steps() const {
  std::vector<PlanSteps::Step> steps;
  std::vector<bool> withdrawn(problem().pod_count());
  for (const Entry& entry : std::views::reverse(log_)) {
    if (entry.to == no_node) withdrawn[entry.pod] = true;
    if (!withdrawn[entry.pod]) steps.push_back({entry.pod, entry.to});
  }
  std::ranges::reverse(steps);
  return steps;
}

std::optional<std::string> Simulator::conflict_with_guide() {
  State& state = states_.front();
  const Snapshot& snapshot = problem().snapshot();
  std::vector<PodId> due = guidance_.awaiting;
  for (const auto& wave : guidance_.waves)
    std::ranges::transform(wave, std::back_inserter(due), &PlanSteps::Step::pod);
  for (const PodId pod : due) {
    if (state.placement().node_of(pod) != problem().pod(pod).home)
      return "both move " + snapshot.pods[pod].name;
  }
  // Without the moves to its new nodes, the rest of the plan could fail through no fault of this one.
  if (guidance_.lacks_nodes) return std::nullopt;
  const State::Mark before = state.mark();
  std::optional<std::string> conflict;
  Interpreter interpreter(state);
  for (const std::vector<Step>& wave : guide_steps_) {
    for (const Step& step : wave) {
      if (step.kind == StepKind::start) {
        // Room that a later wave would get is no conflict, so the old pods are taken to have gone.
        interpreter.end_wave();
        if (const auto refusal = conflict ? std::nullopt : state.refusal(step.pod, step.to)) {
          conflict = fmt::format("{} could not go to {}: {}", snapshot.pods[step.pod].name,
                                 snapshot.nodes[step.to].name, refusal->reason);
        }
      }
      interpreter.apply(step);
    }
  }
  state.revert(before);
  for (const auto& rule : states_.back().rules()) {
    if (!conflict && states_.size() > 1) conflict = rule->complaint(final_placement());
  }
  return conflict;
}

}  // namespace stowage

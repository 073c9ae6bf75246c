#include "planner/planner.hpp"

#include <algorithm>
#include <cmath>

#include "planner/aimed_search.hpp"
#include "planner/bounds/node_guide.hpp"
#include "planner/duties.hpp"
#include "planner/waves/sequencer.hpp"

namespace stowage {
namespace {

Relaxation relaxation_from(const Model& model, const Layout& start, const Effort& limit) {
  State state(model);
  state.adopt(start);
  return {model, state.placement(), for_simplex(limit)};
}

/// Keeps empty nodes, the cheapest first, until the rules are met, and then empties those under the floor.
Layout within_limits(const Model& model, const Layout& layout, std::uint64_t seed, const Effort& effort) {
  const Aim fewest_moves{.move_price = 1};
  AimedSearch aimed(model, layout, fewest_moves, seed, effort);
  State& state = aimed.state;
  for (const Standby& standby : model.problem().standbys()) state.set_spare(standby.node, true);
  std::vector<std::pair<double, NodeId>> empty;
  for (NodeId node = 0; node < model.problem().existing_count(); ++node) {
    if (!state.placement().kept(node)) empty.emplace_back(model.problem().node(node).price, node);
  }
  std::ranges::sort(empty);
  std::vector<NodeId> kept;
  for (auto each = empty.begin(); each != empty.end() && !state.settled(); ++each) {
    state.set_spare(each->second, true);
    kept.push_back(each->second);
  }
  // Some of them may have been of no use to the rule that was short.
  std::ranges::reverse(kept);
  aimed.search.reshaper().let_go(kept);
  aimed.clear_floor();
  return state.layout();
}

/// The share of an effort for one of `parts`, when `left` of them are still to come. The first has double.
Effort part_of(Effort effort, std::ptrdiff_t parts, std::ptrdiff_t left) {
  effort.work = (left == parts ? 2 : 1) * (effort.work / (parts + 1));
  if (effort.deadline) {
    const auto time = *effort.deadline - Clock::now();
    effort.deadline = Clock::now() + (left == parts ? 2 * time / (parts + 1) : time / left);
  }
  return effort;
}

}  // namespace

Planner::Planner(const Model& model, const PlanSteps& start, const Effort& limit)
    : model_(model),
      start_(end_of(model.problem(), start)),
      relaxation_(relaxation_from(model, start_, limit)) {}

void Planner::sweep(Layout from, Aim aim, std::span<const double> budgets, std::uint64_t seed,
                    const Effort& effort, const Visit& visit) const {
  std::optional<NodeGuide> guide;
  for (std::ptrdiff_t at = 0; at < std::ssize(budgets) && (at == 0 || !reached(effort)); ++at) {
    aim.budget = budgets[at];
    AimedSearch aimed(model_, from, aim, Random::stream(seed, at),
                      part_of(effort, std::ssize(budgets), std::ssize(budgets) - at));
    State& state = aimed.state;
    if (!guide) guide.emplace(relaxation_, aim, state.placement(), effort);
    if (auto advice = guide->within(aim.budget)) {
      const double before = state.cost();
      // From well under a budget, a result just over it looks worse, and is the better start.
      const bool from_below = aim.overspend > 0 && aimed.price() < 0.99 * aim.budget;
      aimed.steer_to(advice->keep);
      // On a small cluster the rules that the relaxation leaves out can make its advice worse than none.
      if (state.cost() > before && !from_below) state.revert(0);
      aimed.rematch_replicas();
      aimed.search.reshaper().heed(std::move(advice->worth));
    }
    aimed.finish();
    visit(state, aim.budget);
    from = state.layout();
  }
}

void Planner::refine(const Layout& from, const Aim& aim, std::uint64_t seed, const Effort& effort,
                     const Visit& visit) const {
  AimedSearch aimed(model_, from, aim, seed, effort);
  aimed.finish();
  visit(aimed.state, aim.budget);
}

void Planner::imitate(const PlanSteps& wish, const Aim& aim, std::uint64_t seed, const Effort& effort,
                      const Visit& visit) const {
  std::vector<bool> keep(model_.problem().node_count(), true);
  std::fill(keep.begin() + model_.problem().existing_count(), keep.end(), false);
  for (const PlanSteps::NewNode& added : wish.provision) keep[added.node] = true;
  for (const NodeId node : wish.release) keep[node] = false;
  std::vector<NodeId> places(model_.problem().pod_count(), no_node);
  for (const auto& wave : wish.waves) {
    for (const PlanSteps::Step& step : wave) places[step.pod] = step.to;
  }
  AimedSearch aimed(model_, start_, aim, seed, effort);
  aimed.steer_to(keep, places);
  aimed.state.commit();
  aimed.finish();
  visit(aimed.state, aim.budget);
}

void Planner::walk(const Layout& from, const Aim& aim, const Objectives& resolution, std::uint64_t seed,
                   const Effort& effort, const Visit& visit) const {
  AimedSearch aimed(model_, from, aim, seed, effort);
  State& state = aimed.state;
  Meter& meter = aimed.meter;
  LocalSearch& search = aimed.search;
  Objectives shown = model_.score(state.placement());
  const auto show = [&](bool at_last) {
    const Objectives now = model_.score(state.placement());
    state.work() += 4 * model_.problem().pod_count();
    const auto differs = [&](Objective each) {
      return std::abs(now[each] - shown[each]) >= resolution[each];
    };
    if (at_last ? now == shown : std::ranges::none_of(all_objectives, differs)) return;
    shown = now;
    state.work() += 40 * model_.problem().pod_count();
    aimed.clear_floor();
    Meter no_search = meter.errand(0);
    if (search.secure(no_search)) visit(state, aim.budget);
  };
  int steps = 0;
  int next_look = 1;
  for (int failures = 0; failures < 12 && !meter.spent();) {
    const bool stepped = search.step(meter);
    failures = stepped ? 0 : failures + 1;
    if (!stepped || ++steps < next_look) continue;
    next_look += 1 + steps / 2;
    show(false);
  }
  if (steps > 0) show(true);
}

Layout Planner::secured(Layout layout, const Effort& effort) const {
  if (model_.survival() == nullptr) return layout;
  const Aim fewest_moves{.move_price = 1};
  AimedSearch aimed(model_, layout, fewest_moves, 1, {0, effort.deadline, effort.stop});
  aimed.search.secure(aimed.meter);
  return aimed.state.layout();
}

Outcome plan_duties(const Model& model, std::uint64_t seed, const Effort& effort) {
  std::optional<Outcome> best;
  const auto rank = [](const Outcome& plan) {
    return std::tuple(plan.undone, plan.summary.objectives[Objective::resource], plan.summary.moves);
  };
  const auto consider = [&](const Layout& layout) {
    std::optional<Outcome> outcome = sequence(model, within_limits(model, layout, seed, effort));
    if (outcome && (!best || rank(*outcome) < rank(*best))) {
      best = std::move(outcome);
    }
  };
  const auto ours_to_do = [&](PodId pod) {
    return model.problem().pod(pod).movable &&
           !model.problem().eligible_nodes(model.problem().pod(pod).kind).empty();
  };
  // Small clusters can afford many tries, and there one pod more or less is a large share.
  const int tries = std::clamp(2000 / (model.problem().pod_count() + 1), 2, 16);
  for (int attempt = 0; attempt < tries && !(best && reached(effort)); ++attempt) {
    consider(do_duties(model, Random::stream(seed, attempt), effort, attempt % 2 == 1));
    if (best && std::ranges::none_of(best->steps.left_pending, ours_to_do) &&
        best->steps.left_on_fatal_nodes.empty())
      break;
  }
  return best ? *best : do_nothing(model);
}

}  // namespace stowage

#include "planner/planner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "planner/duties.hpp"
#include "planner/local_search.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/waves/rematch.hpp"
#include "planner/waves/sequencer.hpp"

namespace stowage {
namespace {

Relaxation relaxation_from(const Model& model, const Layout& start) {
  State state(model);
  state.adopt(start);
  return {model, state.placement()};
}

/// The floor is a limit, so a node under it is emptied whatever that costs.
void clear_floor(State& state, Reshaper& reshaper, const Meter& meter) {
  const Placement& placement = state.placement();
  for (NodeId node = 0; node < state.problem().node_count(); ++node) {
    if (!placement.kept(node) || !under_floor(placement, node) || !can_be_emptied(placement, node)) continue;
    reshaper.attempt({&node, 1}, {}, std::numeric_limits<double>::infinity(), meter);
  }
}

/// Keeps empty nodes, the cheapest first, until the rules are met, and then empties those under the floor.
Layout within_limits(const Model& model, const Layout& layout, std::uint64_t seed, const Effort& effort) {
  State state(model, costs_of(model, {.move_price = 1}));
  state.adopt(layout);
  for (const Standby& standby : model.problem().standbys()) state.set_spare(standby.node, true);
  std::vector<std::pair<double, NodeId>> empty;
  for (NodeId node = 0; node < model.problem().node_count(); ++node) {
    if (!state.placement().kept(node)) empty.emplace_back(model.problem().node(node).price, node);
  }
  std::ranges::sort(empty);
  std::vector<NodeId> kept;
  for (auto each = empty.begin(); each != empty.end() && !state.settled(); ++each) {
    state.set_spare(each->second, true);
    kept.push_back(each->second);
  }
  LocalSearch search(state, seed, 1);
  // Some of them may have been of no use to the rule that was short.
  std::ranges::reverse(kept);
  search.reshaper().let_go(kept);
  clear_floor(state, search.reshaper(), Meter(effort, state.work()));
  return state.layout();
}

Layout finish(State& state, LocalSearch& search, const Aim& aim, Meter& meter) {
  Meter annealing = state.survival() != nullptr ? meter.share(0.5) : meter;
  search.anneal(annealing, aim.move_price == 0 && aim.weights[Objective::loss] == 0);
  clear_floor(state, search.reshaper(), meter);
  search.secure(meter);
  return state.layout();
}

}  // namespace

Planner::Planner(const Model& model, const PlanSteps& start)
    : model_(model), start_(end_of(model.problem(), start)), relaxation_(relaxation_from(model, start_)) {}

Layout Planner::plan(const Aim& aim, std::uint64_t seed, const Effort& effort) const {
  State state(model_, costs_of(model_, aim));
  Meter meter(effort, state.work());
  state.adopt(start_);
  state.commit();
  LocalSearch search(state, seed, scale_of(model_, aim));
  if (const auto keep = relaxation_.nodes_to_keep(aim)) {
    const double before = state.cost();
    Meter construction = meter.share(0.6);
    search.reshaper().steer_to(*keep, construction);
    // On a small cluster the rules that the relaxation leaves out can make its advice worse than none.
    if (state.cost() > before) state.revert(0);
    Layout layout = state.layout();
    rematch(model_.problem(), layout);
    state.adopt(layout);
    state.commit();
  }
  Meter rest = meter.share(1);
  return finish(state, search, aim, rest);
}

Layout Planner::refine(const PlanSteps& parent, const Aim& aim, std::uint64_t seed,
                       const Effort& effort) const {
  State state(model_, costs_of(model_, aim));
  Meter meter(effort, state.work());
  state.adopt(end_of(model_.problem(), parent));
  state.commit();
  LocalSearch search(state, seed, scale_of(model_, aim));
  return finish(state, search, aim, meter);
}

void Planner::walk(const PlanSteps& parent, const Aim& aim, const Objectives& resolution, std::uint64_t seed,
                   const Effort& effort, const std::function<void(Layout)>& visit) const {
  State state(model_, costs_of(model_, aim));
  Meter meter(effort, state.work());
  state.adopt(end_of(model_.problem(), parent));
  state.commit();
  LocalSearch search(state, seed, scale_of(model_, aim));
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
    clear_floor(state, search.reshaper(), meter);
    Meter no_search = meter.errand(0);
    if (search.secure(no_search)) visit(state.layout());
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
  State state(model_, costs_of(model_, {.move_price = 1}));
  state.adopt(layout);
  state.commit();
  Meter no_search = Meter(effort, state.work()).errand(0);
  LocalSearch(state, 1, 1).secure(no_search);
  return state.layout();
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
  for (int attempt = 0; attempt < tries; ++attempt) {
    consider(do_duties(model, Random::stream(seed, attempt), effort, attempt % 2 == 1));
    if (best && std::ranges::none_of(best->steps.left_pending, ours_to_do) &&
        best->steps.left_on_fatal_nodes.empty())
      break;
  }
  return best ? *best : do_nothing(model);
}

}  // namespace stowage

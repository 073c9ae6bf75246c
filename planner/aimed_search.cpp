#include "planner/aimed_search.hpp"

#include <algorithm>
#include <limits>

#include "planner/moves/bulk.hpp"
#include "planner/outcome.hpp"
#include "planner/waves/rematch.hpp"

namespace stowage {
namespace {

constexpr Work least_steering_a_pod = 60;

State& committed_to(State& state, const Layout& layout) {
  state.adopt(layout);
  state.commit();
  return state;
}

}  // namespace

AimedSearch::AimedSearch(const Model& model, const Layout& from, const Aim& its_aim, std::uint64_t seed,
                         const Effort& effort)
    : aim(its_aim),
      state(model, costs_of(model, aim)),
      meter(effort, committed_to(state, from).work()),
      search(state, seed, scale_of(model, aim)) {}

void AimedSearch::steer_to(const std::vector<bool>& keep, std::span<const NodeId> places) {
  const Meter part = meter.share(0.85);
  Meter steering = part.errand(std::max<Work>(std::min<Work>(part.effort().work, Work{1} << 60) * 3,
                                              least_steering_a_pod * std::ssize(state.problem().movable())));
  search.reshaper().steer_to(keep, steering, places);
}

void AimedSearch::rematch_replicas() {
  Layout layout = state.layout();
  rematch(state.problem(), layout);
  committed_to(state, layout);
}

void AimedSearch::clear_floor() {
  const Placement& placement = state.placement();
  for (NodeId node = 0; node < state.problem().node_count(); ++node) {
    if (!placement.kept(node) || !under_floor(placement, node) || !can_be_emptied(placement, node)) continue;
    search.reshaper().attempt({&node, 1}, {}, std::numeric_limits<double>::infinity(), meter);
  }
}

void AimedSearch::finish() {
  // This has half of the work, whatever the steering took.
  Meter rest = meter.errand(std::max(meter.effort().work - meter.used(), meter.effort().work / 2));
  Meter annealing = rest.share(state.survival() != nullptr ? 0.5 : 1);
  if (!annealing.spent()) search.anneal(annealing, aim.move_price == 0 && aim.weights[Objective::loss] == 0);
  clear_floor();
  search.secure(rest);
}

double AimedSearch::price() const {
  double price = 0;
  for (const NodeId node : state.placement().kept_nodes()) price += state.problem().node(node).price;
  return price;
}

}  // namespace stowage

#include "planner/emptying/attempt.hpp"

#include <algorithm>
#include <limits>

#include "planner/aim.hpp"
#include "planner/duties.hpp"
#include "planner/local_search.hpp"
#include "planner/moves/bulk.hpp"

namespace stowage {
namespace {

/// In moves: a price for each of some nodes that is not empty, less a discount on each preferred move.
class EmptyingCost final : public Cloned<EmptyingCost, Term> {
 public:
  EmptyingCost(const Placement& start, std::span<const NodeId> nodes, const std::vector<NodeId>& preferred)
      : preferred_(&preferred), prices_(start.problem().node_count()) {
    for (const NodeId node : nodes) prices_[node] = 10.0 * start.problem().pod_count();
    total_ = full(start);
  }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    total_ += change * discount(pod, node);
    if (placement.problem().pod(pod).needs_node && placement.tenants(node) == std::max(change, 0))
      total_ += change * prices_[node];
  }

  double value(const Placement& /*placement*/) const override { return total_; }

  double full(const Placement& placement) const override {
    double total = 0;
    for (NodeId node = 0; node < std::ssize(prices_); ++node)
      total += placement.tenants(node) > 0 ? prices_[node] : 0;
    for_each_placed(placement, [&](PodId pod, NodeId node) { total += discount(pod, node); });
    return total;
  }

  double estimate(const Placement& placement, const Exchange& exchange) const override {
    double change = exchange.change_in([&](PodId pod, NodeId node) { return discount(pod, node); });
    if (exchange.other != no_pod) return change;
    if (placement.tenants(exchange.to) == 0) change += prices_[exchange.to];
    if (exchange.from != no_node && placement.tenants(exchange.from) == 1) change -= prices_[exchange.from];
    return change;
  }

 private:
  double discount(PodId pod, NodeId node) const {
    return pod < std::ssize(*preferred_) && (*preferred_)[pod] == node ? -0.25 : 0;
  }

  const std::vector<NodeId>* preferred_;
  std::vector<double> prices_;  ///< By node.
  double total_ = 0;
};

/// Holds places for the Pending pods that fit as things are.
void seat_pending(State& state) {
  const Problem& problem = state.problem();
  std::vector<PodId> pods;
  std::ranges::copy_if(problem.movable(), std::back_inserter(pods),
                       [&](PodId pod) { return problem.pod(pod).home == no_node; });
  sort_by_duty(problem, pods);
  for (const PodId pod : pods) {
    for (const NodeId node : problem.eligible_nodes(problem.pod(pod).kind)) {
      if (state.attempt({pod, no_node, node}, std::numeric_limits<double>::infinity())) break;
    }
  }
}

/// Makes the preferred moves that are legal, all at once, so that pods can trade places.
void make_preferred(State& state, const std::vector<NodeId>& preferred) {
  const Problem& problem = state.problem();
  std::vector<PodId> pods;
  std::ranges::copy_if(problem.movable(), std::back_inserter(pods), [&](PodId pod) {
    return preferred[pod] != no_node && problem.pod(pod).home != no_node;
  });
  const State::Mark start = state.mark();
  while (!pods.empty()) {
    for (const PodId pod : pods) state.lift(pod);
    std::vector<PodId> refused = pods;
    const auto arrives = [&](PodId pod) {
      const bool admitted = state.admits(pod, preferred[pod]);
      if (admitted) state.put(pod, preferred[pod]);
      return admitted;
    };
    while (std::erase_if(refused, arrives) > 0) {
    }
    if (refused.empty() && state.settled()) return;
    state.revert(start);
    if (refused.empty()) return;
    std::erase_if(pods, [&](PodId pod) { return std::ranges::binary_search(refused, pod); });
  }
}

/// Sends pods home, and to their preferred nodes, where that costs less.
void tidy(State& state, const std::vector<NodeId>& preferred) {
  for (bool progress = true; progress;) {
    progress = false;
    for (const PodId pod : state.problem().movable()) {
      for (const NodeId to : {state.problem().pod(pod).home, preferred[pod]}) {
        const NodeId from = state.placement().node_of(pod);
        if (to == no_node || from == no_node || to == from) continue;
        const State::Mark start = state.mark();
        if (!state.attempt({pod, from, to}, -1e-6)) continue;
        if (shortfall_of(state, 1).pods == 0) {
          progress = true;
        } else {
          state.revert(start);
        }
      }
    }
  }
}

}  // namespace

Layout search_emptying(const Model& model, std::span<const NodeId> nodes,
                       const std::vector<NodeId>& preferred, bool start_as_preferred, std::uint64_t seed) {
  const Problem& problem = model.problem();
  Aim aim{.move_price = 1};
  aim.weights[Objective::loss] = 1e-2 / std::max(model.term(Objective::loss).grain(), 1e-9);
  aim.weights[Objective::quality] = 1e-2 / std::max(model.term(Objective::quality).grain(), 1e-9);
  std::vector<State::Cost> costs = costs_of(model, aim);
  costs.push_back({std::make_unique<EmptyingCost>(model.start(), nodes, preferred)});
  State state(model, std::move(costs));
  state.set_all_spare(true);
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    if (problem.pod(pod).clearable) state.lift(pod);
  }
  seat_pending(state);
  int pods = 0;
  for (const NodeId node : nodes) pods += model.start().tenants(node);
  if (start_as_preferred) make_preferred(state, preferred);
  state.commit();

  LocalSearch search(state, seed, 1);
  const Work work = std::min<Work>(Work{4000} * (pods + 10), 20'000'000);
  const Meter unhurried({work}, state.work());
  const auto close = [&](std::span<const NodeId> some) {
    return search.reshaper().attempt(some, {}, std::numeric_limits<double>::infinity(), unhurried);
  };
  if (!close(nodes)) {
    std::vector<NodeId> left(nodes.begin(), nodes.end());
    std::ranges::stable_sort(left, {}, [&](NodeId node) { return state.placement().tenants(node); });
    for (int round = 0; round < 4; ++round)
      std::erase_if(left, [&](NodeId node) { return close({&node, 1}); });
  }
  state.commit();
  Meter annealing({work}, state.work());
  search.anneal(annealing, false);
  Meter securing({work / 4}, state.work());
  search.secure(securing);
  tidy(state, preferred);

  Layout layout = state.layout();
  for (const PodId pod : problem.movable()) {
    if (problem.pod(pod).home == no_node) layout.node_of[pod] = no_node;
  }
  return layout;
}

}  // namespace stowage

#include "planner/moves/rebuild.hpp"

#include "planner/moves/bulk.hpp"

namespace stowage {

bool attempt_rebuild(State& state, Packer& packer, Random& random, double threshold) {
  const Problem& problem = state.problem();
  const Placement& placement = state.placement();
  ++state.work();
  if (problem.movable().empty()) return false;
  const PodId seed = random.pick(problem.movable());
  const NodeId first = placement.node_of(seed);
  if (first == no_node) return false;
  const NodeId home = problem.pod(seed).home;
  const NodeId second =
      home != no_node && home != first
          ? home
          : random.pick(placement.kept_nodes().empty() ? std::span(&first, 1) : placement.kept_nodes());

  const double before = state.cost();
  const State::Mark start = state.mark();
  std::vector<PodId> pods = {seed};
  state.lift(seed);
  for (const NodeId node : {first, second}) {
    std::vector<PodId> there = movable_on(placement, node);
    random.shuffle(there);
    there.resize(std::min<std::size_t>(there.size(), random.below(5)));
    for (const PodId pod : there) state.lift(pod);
    pods.insert(pods.end(), there.begin(), there.end());
    packer.invite(node);
  }
  // Either the seed gets first choice, or the bulkiest does.
  if (random.one_in(2)) sort_by_bulk(problem, pods);
  bool good = true;
  for (auto pod = pods.begin(); good && pod != pods.end(); ++pod) {
    NodeId node = packer.best_fit(*pod, 4);
    if (node == no_node && state.may_rest(*pod, first)) node = first;
    if (node == no_node && state.may_rest(*pod, second)) node = second;
    good = node != no_node;
    if (good) state.put(*pod, node);
  }
  packer.reset();
  if (good && state.settled() && state.cost() - before < threshold) return true;
  state.revert(start);
  return false;
}

}  // namespace stowage

#include "planner/moves/shove.hpp"

#include "models/rules/capacity.hpp"
#include "planner/moves/bulk.hpp"

namespace stowage {
namespace {

/// Lifts pods from the node until `pod` may rest there. Returns them.
std::vector<PodId> make_way(State& state, Random& random, PodId pod, NodeId node) {
  const Problem& problem = state.problem();
  std::vector<PodId> there = movable_on(state.placement(), node);
  state.work() += std::ssize(there) / 4;
  random.shuffle(there);
  // A pod that has moved already costs nothing more to move.
  if (random.one_in(2))
    std::ranges::partition(there, [&](PodId other) { return problem.pod(other).home != node; });
  std::size_t lifted = 0;
  while (lifted < there.size() && !state.may_rest(pod, node)) state.lift(there[lifted++]);
  there.resize(lifted);
  return there;
}

}  // namespace

bool attempt_shove(State& state, Packer& packer, Random& random, PodId pod, double threshold,
                   const Meter& meter) {
  const Problem& problem = state.problem();
  const PodFacts& facts = problem.pod(pod);
  const NodeId from = state.placement().node_of(pod);
  state.work() += 2;
  if (problem.candidate_nodes(facts.kind).empty()) return false;
  const bool homeward = facts.home != no_node && facts.home != from && random.one_in(4);
  const NodeId to = homeward ? facts.home : random.pick(problem.candidate_nodes(facts.kind));
  if (to == from || !state.placement().kept(to) || !fits_alone(problem.sizes(), to, facts.kind)) return false;

  const double before = state.cost();
  const State::Mark start = state.mark();
  state.lift(pod);
  const std::vector<PodId> lifted = make_way(state, random, pod, to);
  bool good = state.may_rest(pod, to);
  if (good) {
    state.put(pod, to);
    packer.invite(from);
    packer.invite(to);
    good = packer.place_all(lifted, 4) && state.settled() && state.cost() - before < threshold;
  }
  if (good && packer.strained()) {
    Meter errand = meter.errand(500);
    good = packer.relieve(errand, 125) && state.cost() - before < threshold;
  }
  packer.reset();
  if (!good) state.revert(start);
  return good;
}

}  // namespace stowage

#include "planner/moves/fortifier.hpp"

#include <algorithm>

#include "models/rules/capacity.hpp"
#include "planner/moves/bulk.hpp"

namespace stowage {
namespace {

/// Each costs a rehearsal.
constexpr int most_vain_rearrangements = 6;

}  // namespace

bool Fortifier::put_elsewhere(PodId pod, std::span<const NodeId> barred) {
  const State::Mark start = state_.mark();
  state_.lift(pod);
  for (const NodeId node : barred) packer_.bar(node, true);
  const NodeId to = packer_.best_fit(pod, 8);
  for (const NodeId node : barred) packer_.bar(node, false);
  if (to != no_node) state_.put(pod, to);
  if (to != no_node && state_.settled()) return true;
  state_.revert(start);
  return false;
}

bool Fortifier::take_out_of_harm(PodId pod, const Shortfall& shortfall) {
  return state_.problem().pod(pod).movable && put_elsewhere(pod, shortfall.lost);
}

/// Room that is spread thin takes no large pod, so this gathers it on one node.
bool Fortifier::clear_a_refuge(PodId pod, const Shortfall& shortfall) {
  const Problem& problem = state_.problem();
  const Placement& placement = state_.placement();
  const ClassId kind = problem.pod(pod).kind;
  const ClassId nothing = problem.sizes().nothing();
  std::vector<std::pair<double, NodeId>> hosts;
  for (const NodeId node : placement.kept_nodes()) {
    if (problem.refuge(kind).contains(node) && fits_alone(problem.sizes(), node, kind) &&
        !std::ranges::binary_search(shortfall.lost, node))
      hosts.emplace_back(overload(placement, node, kind, nothing), node);
  }
  if (hosts.empty()) return false;
  std::ranges::sort(hosts);
  const NodeId host = hosts[random_.below(std::min<std::size_t>(hosts.size(), 6))].second;
  bool any = false;
  for (int draw = 0; draw < 12 && (!any || !fits(placement, host, kind, nothing)); ++draw) {
    const std::vector<PodId> others = movable_on(placement, host);
    if (others.empty()) break;
    any |= put_elsewhere(random_.pick(others), {&host, 1});
  }
  return any && fits(placement, host, kind, nothing);
}

bool Fortifier::rearrange(Shortfall& shortfall, Meter& meter) {
  for (int vain = 0; shortfall.pods > 0 && shortfall.pods <= few_pods_short &&
                     vain < most_vain_rearrangements && !meter.spent();
       ++vain) {
    const State::Mark start = state_.mark();
    const PodId pod = random_.pick(shortfall.left_out);
    if ((vain % 2 == 0 && take_out_of_harm(pod, shortfall)) || clear_a_refuge(pod, shortfall)) {
      if (Shortfall left = shortfall_of(state_, shortfall.pods); left.pods < shortfall.pods) {
        shortfall = std::move(left);
        vain = -1;
        continue;
      }
    }
    state_.revert(start);
  }
  return shortfall.pods == 0;
}

bool Fortifier::fortify(Meter& meter) {
  Shortfall shortfall = shortfall_to_mend(state_);
  for (int round = 0; !rearrange(shortfall, meter); ++round) {
    if (!keep_more_nodes(state_, shortfall, 1 + round * round / 8)) return false;
  }
  return true;
}

}  // namespace stowage

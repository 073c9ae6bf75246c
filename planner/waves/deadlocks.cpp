#include "planner/waves/deadlocks.hpp"

#include <algorithm>
#include <unordered_map>

#include "models/rules/capacity.hpp"
#include "planner/moves/bulk.hpp"

namespace stowage {
namespace {

/// Each link of a chain costs a wave, and each cut costs a move.
constexpr int longest_chain = 8;

/// The pod on `pod`'s target that it waits for: one whose going is enough, or else the bulkiest of several.
/// `no_pod` when it would be refused even if all that are to leave had left.
PodId obstacle_of(State& state, PodId pod, const std::vector<NodeId>& target) {
  const Problem& problem = state.problem();
  const NodeId to = target[pod];
  std::vector<PodId> leaving;
  for (const PodId other : state.placement().pods_on(to)) {
    if (other < problem.pod_count() && target[other] != to && problem.pod(other).ghost == no_pod)
      leaving.push_back(other);
  }
  const auto enough = [&](std::span<const PodId> gone) {
    const State::Mark start = state.mark();
    if (state.placement().node_of(pod) != no_node) state.lift(pod);
    for (const PodId other : gone) state.lift(other);
    const bool admitted = state.admits(pod, to);
    state.revert(start);
    return admitted;
  };
  sort_by_bulk(problem, leaving);
  for (const PodId& other : leaving) {
    if (fits(state.placement(), to, problem.pod(pod).kind, problem.pod(other).kind) && enough({&other, 1}))
      return other;
  }
  return leaving.size() > 1 && enough(leaving) ? leaving.front() : no_pod;
}

}  // namespace

void break_deadlocks(State& state, std::span<const PodId> blocked, const std::vector<NodeId>& target,
                     const std::function<bool(PodId)>& step_aside) {
  constexpr int unseen = -1;
  constexpr int on_path = -2;
  struct Link {
    PodId obstacle = no_pod;
    int wait = unseen;  ///< The waves until it can leave.
  };
  std::unordered_map<PodId, Link> links;
  for (const PodId pod : blocked) links[pod].obstacle = obstacle_of(state, pod, target);

  std::vector<PodId> path;
  for (const PodId start : blocked) {
    path.clear();
    auto at = links.find(start);
    for (; at != links.end() && at->second.wait == unseen; at = links.find(at->second.obstacle)) {
      at->second.wait = on_path;
      path.push_back(at->first);
    }
    const bool cycle = at != links.end() && at->second.wait == on_path;
    int wait = cycle ? longest_chain : (at == links.end() ? 0 : at->second.wait);
    while (!path.empty()) {
      const PodId pod = path.back();
      path.pop_back();
      // Nothing on this path waits for its first pod, so that one gains nothing by stepping aside.
      wait = wait >= longest_chain && !path.empty() && step_aside(pod) ? 0 : wait + 1;
      links[pod].wait = wait;
    }
  }
}

}  // namespace stowage

#include "scheduler/explain/node_answer.hpp"

#include <algorithm>

#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/outcome.hpp"
#include "planner/reasons_to_keep.hpp"
#include "scheduler/explain/causes.hpp"
#include "scheduler/explain/what_if.hpp"

namespace stowage {
namespace {

/// Empties the node by first fit, and names what stops that: a pod with no place, or a rule at the end.
void find_what_sticks(const Model& model, const PlanSteps& steps, NodeId node, NodeAnswer& answer) {
  const Problem& problem = model.problem();
  State state(model);
  go_to_end(state, steps);
  std::vector<PodId> pods = movable_on(state.placement(), node);
  sort_by_bulk(problem, pods);
  for (const PodId pod : pods) {
    const State::Mark before = state.mark();
    state.lift(pod);
    const auto nodes = problem.eligible_nodes(problem.pod(pod).kind);
    const auto target = std::ranges::find_if(nodes, [&](NodeId other) {
      return other != node && state.placement().kept(other) && state.admits(pod, other);
    });
    if (target != nodes.end()) {
      state.put(pod, *target);
      continue;
    }
    state.revert(before);
    answer.obstacles = obstacles_at_end(state, pod, true);
    const bool has_a_way = std::ranges::count(answer.obstacles, "released", &Obstacle::rule) > 0;
    answer.causes.push_back({"no-place", problem.snapshot().pods[pod].name, "no kept node takes it",
                             has_a_way ? "keep one of the released nodes instead"
                                       : "make room for it on a node that it may use"});
    return;
  }
  state.set_spare(node, false);
  for (const Refusal& each : reasons_to_keep(state))
    answer.causes.push_back({each.rule, each.pod, each.reason, each.remedy});
}

}  // namespace

NodeAnswer node_answer(const Model& model, const PlanSteps& steps, NodeId node) {
  const Problem& problem = model.problem();
  const Snapshot& snapshot = problem.snapshot();
  NodeAnswer answer{.price = problem.node(node).price};
  const Layout end = end_of(problem, steps);
  for (const PodId pod : problem.movable()) {
    answer.arrivals += end.node_of[pod] == node && problem.pod(pod).home != node ? 1 : 0;
    answer.departures += end.node_of[pod] != node && problem.pod(pod).home == node ? 1 : 0;
  }
  if (std::ranges::count(steps.release, node) > 0) return answer;

  answer.causes = causes_keeping(model.start(), node);
  if (!answer.causes.empty()) {
    answer.verdict = NodeAnswer::Verdict::cannot;
    if (const auto looser = allowing(problem.settings(), answer.causes))
      answer.variant = with_released(Model(snapshot, *looser), steps, {&node, 1});
    if (answer.causes.front().reason == "no-other-node") {
      State today(model);
      answer.obstacles = obstacles_at_end(today, snapshot.find_pod(answer.causes.front().pod).value(), false);
    }
    return answer;
  }
  answer.variant = with_released(model, steps, {&node, 1});
  answer.verdict = answer.variant ? NodeAnswer::Verdict::not_worth : NodeAnswer::Verdict::no_room;
  if (!answer.variant) find_what_sticks(model, steps, node, answer);
  return answer;
}

NodeAnswer explain_node(const Snapshot& snapshot, const Settings& settings, const PlanSteps& steps,
                        const std::string& name) {
  require_new_nodes(snapshot, steps);
  const auto found = snapshot.find_node(name);
  if (!found) throw InputError({}, name, "is no node of the run's snapshot");
  const NodeId node = *found;
  if (is_absent(snapshot.nodes[node]) && !is_added_by(steps, node))
    throw InputError({}, name, "is a new node of other plans, which this one does not add");
  return node_answer(Model(snapshot, settings), steps, node);
}

}  // namespace stowage

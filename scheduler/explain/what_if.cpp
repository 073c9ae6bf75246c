#include "scheduler/explain/what_if.hpp"

#include <algorithm>
#include <limits>

#include "cluster/input_error.hpp"
#include "models/refusal.hpp"
#include "planner/aim.hpp"
#include "planner/local_search.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/replay.hpp"
#include "planner/waves/sequencer.hpp"
#include "scheduler/obstacles.hpp"

namespace stowage {
namespace {

constexpr Work work_of_a_trial = 20'000'000;

}  // namespace

void require_new_nodes(const Snapshot& snapshot, const PlanSteps& steps) {
  if (std::ranges::any_of(steps.provision,
                          [&](const auto& added) { return added.node >= std::ssize(snapshot.nodes); }))
    throw InputError("the plan adds nodes that the snapshot lacks; give it the run's by with_absent_nodes");
}

bool is_added_by(const PlanSteps& steps, NodeId node) {
  return std::ranges::count(steps.provision, node, &PlanSteps::NewNode::node) > 0;
}

bool ends_with_node(const Problem& problem, const PlanSteps& steps, NodeId node) {
  return (!problem.is_new(node) || is_added_by(steps, node)) &&
         !std::ranges::binary_search(steps.release, node);
}

void go_to_end(State& state, const PlanSteps& steps) {
  state.adopt(end_of(state.problem(), steps));
  state.commit();
}

std::optional<Variant> with_released(const Model& model, const PlanSteps& steps,
                                     std::span<const NodeId> nodes) {
  State state(model, costs_of(model, {.move_price = 1}));
  go_to_end(state, steps);
  LocalSearch search(state, 1, 1);
  Meter meter({work_of_a_trial}, state.work());
  // Where there are few nodes to try, each gets several draws.
  for (std::size_t attempt = 0; attempt < std::max<std::size_t>(nodes.size(), 8) && !meter.spent();
       ++attempt) {
    const NodeId node = nodes[attempt % nodes.size()];
    if (state.placement().kept(node) && can_be_emptied(state.placement(), node))
      search.reshaper().attempt({&node, 1}, {}, std::numeric_limits<double>::infinity(), meter);
  }
  if (std::ranges::all_of(nodes, [&](NodeId node) { return state.placement().kept(node); }))
    return std::nullopt;

  const std::optional<Outcome> ordered = sequence(model, state.layout());
  const std::optional<Outcome> before = replay(model, steps).outcome;
  const std::optional<Outcome> after = ordered ? replay(model, ordered->steps).outcome : std::nullopt;
  if (!before || !after || after->undone > before->undone) return std::nullopt;
  const Problem& problem = model.problem();
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (ends_with_node(problem, after->steps, node) && !ends_with_node(problem, before->steps, node))
      return std::nullopt;
  }
  Variant variant{.moves = after->summary.moves - before->summary.moves};
  for (const NodeId node : nodes) {
    if (!ends_with_node(problem, after->steps, node))
      variant.freed.push_back(problem.snapshot().nodes[node].name);
  }
  for (const Objective each : all_objectives)
    variant.objectives[each] = after->summary.objectives[each] - before->summary.objectives[each];
  return variant.freed.empty() ? std::nullopt : std::optional(std::move(variant));
}

std::vector<Obstacle> obstacles_at_end(State& state, PodId pod, bool kept_only) {
  const NodeId own = state.placement().node_of(pod);
  const State::Mark start = state.mark();
  std::vector<NodeId> present;
  for (NodeId node = 0; node < state.problem().node_count(); ++node) {
    if (!state.problem().is_new(node) || state.placement().kept(node)) present.push_back(node);
  }
  if (own != no_node) state.lift(pod);
  std::vector<Obstacle> obstacles =
      count_obstacles(static_cast<int>(present.size()), [&](int position) -> Refusal {
        const NodeId node = present[position];
        if (node == own) return {"source", "it is the node to be left"};
        if (auto refusal = state.refusal(pod, node)) return std::move(*refusal);
        if (kept_only && !state.placement().kept(node))
          return {"released", "it would take the pod, but the plan releases it"};
        return {"none", "it would take the pod once the plan has ended"};
      });
  state.revert(start);
  return obstacles;
}

}  // namespace stowage

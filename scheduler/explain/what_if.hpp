#pragma once

#include <optional>
#include <span>

#include "planner/state.hpp"
#include "scheduler/explain.hpp"

namespace stowage {

/// Throws InputError when the snapshot lacks a node that the plan adds.
void require_new_nodes(const Snapshot& snapshot, const PlanSteps& steps);

bool is_added_by(const PlanSteps& steps, NodeId node);
bool ends_with_node(const Problem& problem, const PlanSteps& steps, NodeId node);

/// Puts a fresh state where the plan ends.
void go_to_end(State& state, const PlanSteps& steps);

/// The plan with as many of the nodes released too as a short search can empty onto its kept nodes. None when
/// no such variant is both legal and cheaper. The model may allow more than the plan's did. It adds no node
/// that the plan does not.
std::optional<Variant> with_released(const Model& model, const PlanSteps& steps,
                                     std::span<const NodeId> nodes);

/// Why no node takes a pod in this state. With `kept_only`, a released node counts as one that refuses.
/// Absent nodes are not counted.
std::vector<Obstacle> obstacles_at_end(State& state, PodId pod, bool kept_only);

}  // namespace stowage

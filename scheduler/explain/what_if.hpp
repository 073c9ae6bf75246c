#pragma once

#include <optional>
#include <span>

#include "planner/state.hpp"
#include "scheduler/explain.hpp"

namespace stowage {

/// Puts a fresh state where the plan ends.
void go_to_end(State& state, const PlanSteps& steps);

/// The plan with as many of the nodes released too as a short search can empty onto its kept nodes. None when
/// no such variant is both legal and cheaper. The model may allow more than the plan's did.
std::optional<Variant> with_released(const Model& model, const PlanSteps& steps,
                                     std::span<const NodeId> nodes);

/// Why no node takes a pod in this state. With `kept_only`, a released node counts as one that refuses.
std::vector<Obstacle> obstacles_at_end(State& state, PodId pod, bool kept_only);

}  // namespace stowage

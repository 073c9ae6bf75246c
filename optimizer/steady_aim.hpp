#pragma once

#include <span>

#include "cluster/run.hpp"
#include "planner/aim.hpp"

// What the strategy "steady" takes from a snapshot.

namespace stowage {

/// `plans` are a run's, by id. Only `floor_due` depends on them.
SteadyBasis steady_basis_of(const Model& model, std::span<const PlanSteps> plans = {});

/// The strategy's rates. It ranks plans by Σ weights · sense · objective + move_price · moves. Takes time
/// linear in the pods and nodes. Throws InputError for a negative rate.
Aim steady_aim(const Model& model);

}  // namespace stowage

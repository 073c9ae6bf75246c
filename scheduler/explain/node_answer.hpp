#pragma once

#include "models/model.hpp"
#include "scheduler/explain.hpp"

namespace stowage {

/// `explain_node` for those who ask about many nodes of one model, from any threads. The node must exist, or
/// be added by the plan.
NodeAnswer node_answer(const Model& model, const PlanSteps& steps, NodeId node);

}  // namespace stowage

#pragma once

#include <optional>

#include "models/problem.hpp"
#include "models/refusal.hpp"
#include "models/rule.hpp"

// The fixed rules, which no move can alter: a node's state, selectors, taints, volumes and the pod's needs.
// The problem folds them into Problem::eligible. These functions say which one refuses.

namespace stowage {

std::optional<Refusal> fixed_refusal(const Problem& problem, ClassId kind, NodeId node);

/// The same for a pod that runs there already. A cordon, and the taints that only report a node's state, are
/// no fault of its place.
std::optional<Refusal> misplacement(const Problem& problem, ClassId kind, NodeId node);

/// Whether the fixed rules leave a running pod no other node.
bool is_tied(const Problem& problem, PodId pod);

/// For a pod that is tied only by its HostNeeds, the need that another node fails: the architecture, if that
/// is all that one fails.
std::optional<Refusal> tying_need(const Problem& problem, PodId pod);

}  // namespace stowage

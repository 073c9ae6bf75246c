#pragma once

#include "benchmarks/roadef_problem/instance.hpp"
#include "models/extensions.hpp"

namespace stowage::roadef {

// The instance must outlive the extensions and every model made with them.

/// Transient resources, conflicts, spread and dependencies. Capacity is the engine's own rule.
void add_rules(const Instance& instance, Extensions& extensions);

/// Load, balance and the three costs of moves. Their sum is the challenge's objective.
void add_costs(const Instance& instance, Extensions& extensions);

}  // namespace stowage::roadef

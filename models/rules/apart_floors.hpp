#pragma once

#include "models/rules/rule_type.hpp"

namespace stowage {

/// Replicas that repel each other need a node each, and with a hard spread they need some in every domain.
/// These are the floors of the workloads with the most such replicas.
std::vector<SupplyFloor> floors_for_pods_apart(const Placement& start);

}  // namespace stowage

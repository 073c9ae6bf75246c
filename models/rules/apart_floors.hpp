#pragma once

#include "models/rules/rule_type.hpp"

namespace stowage {

/// Replicas that repel each other need a node each, and with a hard spread they need some in every domain.
/// These are the floors of the workloads with the most such replicas.
std::vector<SupplyFloor> floors_for_pods_apart(const Placement& start);

/// An emptied host goes on counting as 0, so in a plan that releases any, no host takes more of a spread's
/// pods than its skew. That tells the shortlist of a catalog how many nodes to offer, and is empty without
/// one.
std::vector<SupplyFloor> floors_for_spread_over_hosts(const Placement& start);

}  // namespace stowage

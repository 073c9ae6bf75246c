#pragma once

#include <string>
#include <vector>

#include "models/placement.hpp"

// How many nodes a plan may buy.

namespace stowage {

/// A row of the linear program: the kept nodes' `use` must add up to no more than `most`. It binds only a
/// plan that adds a node whose use is above 0.
struct SupplyCeiling {
  double most = 0;
  std::vector<double> use;  ///< By node. Amounts are in typical nodes.
  std::string limit;        ///< In words.
  bool binds_bound = true;  ///< If not, no bound may rest on it.

  /// How far a placement is above it.
  double excess(const Placement& placement) const;
};

/// Empty for a problem with no absent node.
std::vector<SupplyCeiling> ceilings_of(const Problem& problem);

}  // namespace stowage

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/placement.hpp"

// What the config and Karpenter's NodePools allow a plan to buy.

namespace stowage {

/// The entries of the config that a pool falls under.
std::vector<const PoolLimits*> limits_of(const Settings& settings, const std::string& pool);

/// Whether a pattern matches, in any letter case.
bool is_named_by(std::span<const std::string> patterns, const std::string& type);

/// Why no plan may add this node, whatever else it adds.
std::optional<std::string> why_forbidden(const Snapshot& snapshot, const Settings& settings,
                                         const Node& node);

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

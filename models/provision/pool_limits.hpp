#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

// Which nodes the config and Karpenter's NodePools allow a plan to buy.

namespace stowage {

/// The entries of the config that a pool falls under.
std::vector<const PoolLimits*> limits_of(const Settings& settings, const std::string& pool);

/// "pool general", or "nodes of no pool".
std::string pool_named(const std::string& pool);

/// Whether a pattern matches, in any letter case.
bool is_named_by(std::span<const std::string> patterns, const std::string& type);

/// Why no plan may add this node, whatever else it adds.
std::optional<std::string> why_forbidden(const Snapshot& snapshot, const Settings& settings,
                                         const Node& node);

}  // namespace stowage

#include "formats/prices/pool_gaps.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fnmatch.h>

#include "base/phrases.hpp"
#include "cluster/new_nodes.hpp"

namespace stowage {
namespace {

void warn_of_missing_node_pools(const Snapshot& snapshot, std::vector<std::string>& warnings) {
  std::set<std::string> missing;
  for (const Node& node : snapshot.nodes) {
    if (node.labels.contains("karpenter.sh/nodepool") && find_node_pool(snapshot, node.pool) == nullptr)
      missing.insert(node.pool);
  }
  if (missing.empty()) return;
  warnings.push_back(printable(
      fmt::format("The snapshot lacks the NodePool of Karpenter's nodes ({}), so new nodes may break its "
                  "requirements and "
                  "limits. Add it, with the right to list it: kubectl get nodepools.karpenter.sh -o json",
                  some_of(std::vector(missing.begin(), missing.end())))));
}

}  // namespace

void warn_of_idle_limits(const Snapshot& snapshot, const ProvisionSettings& settings,
                         std::vector<std::string>& warnings) {
  warn_of_missing_node_pools(snapshot, warnings);
  for (std::size_t at = 0; at < settings.pools.size(); ++at) {
    const PoolLimits& limits = settings.pools[at];
    const auto warn = [&](std::string_view key, std::string_view name, std::string_view problem) {
      warnings.push_back(
          printable(fmt::format(R"(provision.pools[{}].{}: "{:.80}" {})", at, key, name, problem)));
    };
    if (!limits.pool.empty() && std::ranges::count(snapshot.nodes, limits.pool, &Node::pool) == 0)
      warn("pool", limits.pool, "is the pool of no node, so the entry limits nothing");
    for (const std::string& zone : limits.zones) {
      if (std::ranges::count(snapshot.nodes, zone, &Node::zone) == 0)
        warn("zones", zone, "is the zone of no node");
    }
    for (const std::string& pattern : limits.types) {
      const auto matches = [&](const InstanceType& type) {
        return fnmatch(pattern.c_str(), type.name.c_str(), FNM_CASEFOLD) == 0;
      };
      if (std::ranges::none_of(snapshot.catalog, matches))
        warn("types", pattern, "matches no type of the catalog");
    }
  }
}

}  // namespace stowage

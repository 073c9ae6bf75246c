#include "models/provision/pool_limits.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fnmatch.h>

#include "cluster/capacity_type.hpp"
#include "cluster/new_nodes.hpp"
#include "cluster/platform.hpp"

namespace stowage {
namespace {

std::optional<std::string> breach_of(const PoolLimits& limits, const Node& node) {
  const auto lacks = [](const std::vector<std::string>& names, std::string_view name) {
    return !names.empty() && std::ranges::find(names, name) == names.end();
  };
  const auto not_allowed = [&](std::string_view what, std::string_view name) {
    return fmt::format("the config does not allow the {} {} for {}", what, name, pool_named(node.pool));
  };
  if ((!limits.types.empty() && !is_named_by(limits.types, node.instance_type)) ||
      is_named_by(limits.exclude_types, node.instance_type))
    return not_allowed("type", node.instance_type);
  if (lacks(limits.zones, node.zone)) return not_allowed("zone", node.zone);
  if (lacks(limits.architectures, architecture_of(node)))
    return not_allowed("architecture", architecture_of(node));
  return std::nullopt;
}

}  // namespace

std::vector<const PoolLimits*> limits_of(const Settings& settings, const std::string& pool) {
  std::vector<const PoolLimits*> entries;
  for (const PoolLimits& limits : settings.provision.pools) {
    if (limits.pool.empty() || limits.pool == pool) entries.push_back(&limits);
  }
  return entries;
}

std::string pool_named(const std::string& pool) { return pool.empty() ? "nodes of no pool" : "pool " + pool; }

bool is_named_by(std::span<const std::string> patterns, const std::string& type) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), type.c_str(), FNM_CASEFOLD) == 0;
  });
}

std::optional<std::string> why_forbidden(const Snapshot& snapshot, const Settings& settings,
                                         const Node& node) {
  const Node& like = snapshot.nodes[snapshot.find_node(node.like).value()];
  if (like.control_plane || like.is_virtual)
    return fmt::format("{} is a {} node", like.name, like.is_virtual ? "virtual" : "control-plane");
  if (capacity_type_of(node.labels) == CapacityType::spot && settings.provision.spot_share == 0)
    return "a spot node needs provision.spot_share";
  const InstanceType* type = find_type(snapshot, node.instance_type);
  if (type != nullptr && !type->zones.empty() && !std::ranges::binary_search(type->zones, node.zone))
    return fmt::format("the catalog does not sell {} in {}", type->name, node.zone);
  for (const PoolLimits* limits : limits_of(settings, node.pool)) {
    if (auto breach = breach_of(*limits, node)) return breach;
  }
  const NodePool* pool = find_node_pool(snapshot, node.pool);
  if (pool == nullptr) return std::nullopt;
  if (!pool->closed.empty())
    return fmt::format("the NodePool {} takes no node, as {}", pool->name, pool->closed);
  for (const Requirement& requirement : pool->requirements.requirements) {
    if (requirement.holds(node.labels)) continue;
    const bool wants_spot = is_capacity_label(requirement.key) && settings.provision.spot_share == 0;
    return fmt::format("it does not meet the requirement of the NodePool {} on {}{}", pool->name,
                       requirement.key, wants_spot ? ", and a spot node needs provision.spot_share" : "");
  }
  return std::nullopt;
}

}  // namespace stowage

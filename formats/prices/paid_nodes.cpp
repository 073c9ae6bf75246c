#include "formats/prices/paid_nodes.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cluster/capacity_type.hpp"

namespace stowage {
namespace {

/// No reservation pays for a spot node.
bool covers(const PaidNodes& entry, const Node& node) {
  return !node.is_virtual && capacity_type_of(node.labels) != CapacityType::spot &&
         (entry.pool.empty() || entry.pool == node.pool) && (entry.zone.empty() || entry.zone == node.zone) &&
         (entry.instance_type.empty() || caseless(entry.instance_type) == caseless(node.instance_type)) &&
         (!entry.selector || entry.selector->matches(node.labels));
}

/// A reservation pays for whichever nodes remain, so it goes to those that are surest to.
auto claim_to_be_paid(const Node& node) {
  return std::tuple(
      capacity_type_of(node.labels) == CapacityType::reserved,
      node.control_plane || node.do_not_disrupt || node.scale_down_disabled || !node.local_volumes.empty(),
      node.ready && !node.cordoned && !node.being_removed);
}

}  // namespace

std::vector<bool> find_paid_nodes(const Snapshot& snapshot, const std::vector<PaidNodes>& entries,
                                  std::vector<std::string>& warnings) {
  std::vector<bool> paid(snapshot.nodes.size());
  for (std::size_t at = 0; at < entries.size(); ++at) {
    std::vector<std::size_t> nodes;
    for (std::size_t node = 0; node < paid.size(); ++node) {
      if (!paid[node] && covers(entries[at], snapshot.nodes[node])) nodes.push_back(node);
    }
    if (nodes.empty()) {
      warnings.push_back(fmt::format(
          "provision.paid[{}] matches no node, leaving aside spot nodes and those of earlier entries", at));
    }
    std::ranges::stable_sort(nodes, std::greater(),
                             [&](std::size_t node) { return claim_to_be_paid(snapshot.nodes[node]); });
    if (const auto most = entries[at].nodes; most && *most < std::ssize(nodes))
      nodes.resize(std::max(*most, 0));
    for (const std::size_t node : nodes) paid[node] = true;
  }
  return paid;
}

}  // namespace stowage

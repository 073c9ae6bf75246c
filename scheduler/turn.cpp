#include "scheduler/turn.hpp"

#include <algorithm>
#include <numeric>

#include "planner/outcome.hpp"

namespace stowage {

std::vector<NodeId> emptiest_first(const Placement& placement) {
  std::vector<NodeId> nodes(placement.problem().node_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::vector<double> shares(nodes.size());
  for (const NodeId node : nodes) shares[node] = busiest_share(placement, node);
  std::ranges::stable_sort(nodes, {}, [&](NodeId node) { return shares[node]; });
  return nodes;
}

std::vector<NodeId> in_turn(const Placement& placement, const std::vector<NodeId>& nodes) {
  struct Zone {
    int order = 0;
    int nodes = 0;
  };
  std::map<int, Zone> zones;
  std::vector<std::tuple<int, int, NodeId>> seats;
  for (const NodeId node : nodes) {
    Zone& zone =
        zones.try_emplace(placement.problem().node(node).zone, static_cast<int>(zones.size())).first->second;
    seats.emplace_back(zone.nodes++, zone.order, node);
  }
  std::ranges::sort(seats);
  std::vector<NodeId> ring;
  ring.reserve(seats.size());
  for (const auto& [lap, zone, node] : seats) ring.push_back(node);
  return ring;
}

Turn::Turn(const Simulator& simulator)
    : simulator_(simulator),
      emptiest_first_(emptiest_first(simulator.placement())),
      last_assign_(simulator.problem().node_count()) {}

Turn::Ring& Turn::ring(ClassId kind, int partition, bool released) {
  const Problem& problem = simulator_.problem();
  const auto [entry, fresh] = rings_.try_emplace({problem.kind(kind).eligible, partition, released});
  if (!fresh) return entry->second;
  std::vector<NodeId> nodes = emptiest_first_;
  std::erase_if(nodes, [&](NodeId node) {
    return !problem.eligible(kind).contains(node) || simulator_.released(node) != released ||
           (partition != any_partition && problem.tenancy().partitions().of(node) != partition);
  });
  entry->second.nodes = in_turn(simulator_.placement(), nodes);
  return entry->second;
}

std::size_t Turn::start_of(const Ring& ring) const {
  std::size_t longest_idle = ring.next;
  for (std::size_t skipped = 0; skipped < ring.nodes.size(); ++skipped) {
    const std::size_t at = (ring.next + skipped) % ring.nodes.size();
    if (last_assign_[ring.nodes[at]] <= ring.last_assign) return at;
    if (last_assign_[ring.nodes[at]] < last_assign_[ring.nodes[longest_idle]]) longest_idle = at;
  }
  return longest_idle;
}

void Turn::pass(Ring& ring, std::size_t position) {
  ring.last_assign = last_assign_[ring.nodes[position]] = ++assigns_;
  ring.next = (position + 1) % ring.nodes.size();
}

}  // namespace stowage

#include "scheduler/turn.hpp"

#include <algorithm>
#include <numeric>

#include "planner/outcome.hpp"

namespace stowage {

Turn::Turn(const Board& board)
    : board_(board), emptiest_first_(board.problem().node_count()), last_deal_(board.problem().node_count()) {
  std::vector<double> shares;
  shares.reserve(emptiest_first_.size());
  for (NodeId node = 0; node < board.problem().node_count(); ++node)
    shares.push_back(busiest_share(board.placement(), node));
  std::iota(emptiest_first_.begin(), emptiest_first_.end(), 0);
  std::ranges::stable_sort(emptiest_first_, {}, [&](NodeId node) { return shares[node]; });
}

Turn::Ring& Turn::ring(ClassId kind, int partition, bool released) {
  const Problem& problem = board_.problem();
  const auto [entry, fresh] = rings_.try_emplace({problem.kind(kind).eligible, partition, released});
  if (!fresh) return entry->second;

  struct Zone {
    int order = 0;
    int nodes = 0;
  };
  std::map<int, Zone> zones;
  std::vector<std::tuple<int, int, NodeId>> seats;
  for (const NodeId node : emptiest_first_) {
    if (!problem.eligible(kind).contains(node) || board_.released(node) != released) continue;
    if (partition != any_partition && problem.tenancy().partitions().of(node) != partition) continue;
    Zone& zone = zones.try_emplace(problem.node(node).zone, static_cast<int>(zones.size())).first->second;
    seats.emplace_back(zone.nodes++, zone.order, node);
  }
  std::ranges::sort(seats);
  for (const auto& [lap, zone, node] : seats) entry->second.nodes.push_back(node);
  return entry->second;
}

std::size_t Turn::start_of(const Ring& ring) const {
  std::size_t longest_idle = ring.next;
  for (std::size_t skipped = 0; skipped < ring.nodes.size(); ++skipped) {
    const std::size_t at = (ring.next + skipped) % ring.nodes.size();
    if (last_deal_[ring.nodes[at]] <= ring.last_deal) return at;
    if (last_deal_[ring.nodes[at]] < last_deal_[ring.nodes[longest_idle]]) longest_idle = at;
  }
  return longest_idle;
}

void Turn::pass(Ring& ring, std::size_t position) {
  ring.last_deal = last_deal_[ring.nodes[position]] = ++deals_;
  ring.next = (position + 1) % ring.nodes.size();
}

}  // namespace stowage

#include "scheduler/placer.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "models/refusal.hpp"
#include "scheduler/obstacles.hpp"

namespace stowage {
namespace {

int waiting_of(const Placer::Hand& hand) { return static_cast<int>(hand.pods.size()) - hand.placed; }

/// Queues that contend take turns. A slice of six goes evenly round two zones or three.
int slice_of(const Placer::Hand& hand) { return 6 * (1 + static_cast<int>(hand.pods.size()) / 200); }

}  // namespace

Placer::Placer(Simulator& simulator, std::span<Hand> hands, bool may_resettle)
    : simulator_(simulator),
      turn_(simulator),
      may_resettle_(may_resettle),
      siblings_(pods_by_workload(simulator.problem())) {
  for (Hand& hand : hands) hands_.push_back(&hand);
  std::ranges::stable_sort(hands_, std::greater(),
                           [&](const Hand* hand) { return kind_of(*hand).example->priority; });
}

std::vector<int> Placer::partitions_of(const Hand& hand, bool borrowed) const {
  const Tenant& tenant = kind_of(hand).tenant;
  std::vector<int> partitions = tenant.open;
  std::erase_if(partitions, [&](int partition) { return tenant.borrows(partition) != borrowed; });
  return partitions;
}

int Placer::guarantor_of(const Hand& hand, int levels) const {
  int queue = kind_of(hand).tenant.queue;
  for (; levels > 0 && queue != root_queue; --levels)
    queue = simulator_.problem().tenancy().queues()[queue].parent;
  return queue;
}

RoundRobin Placer::round_robin_for(const Hand& hand, int partition) {
  RoundRobin::Terms terms{partition};
  if (hand.one_per_node) terms.most_per_node = 1;
  const int workload = kind_of(hand).workload;
  return {simulator_, turn_, workload < 0 ? hand.pods : siblings_[workload], terms};
}

/// Returns how many more replicas it placed.
int Placer::assign(const Hand& hand, RoundRobin& round_robin, int partition, Portion portion) {
  const int guarantor = portion.levels ? guarantor_of(hand, *portion.levels) : root_queue;
  int assigned = 0;
  for (const PodId pod : hand.pods) {
    if (simulator_.placement().node_of(pod) != no_node) continue;
    const ClassId kind = simulator_.problem().pod(pod).kind;
    if (assigned == portion.most) break;
    if (portion.levels && !simulator_.ledger().guarantees(guarantor, partition, kind,
                                                          hand.gang ? waiting_of(hand) - assigned : 1))
      break;
    // The rules would say the same, but only after asking every node.
    if (simulator_.ledger().overdrawn_by(kind, partition)) break;
    assigned += round_robin.assign(pod) ? 1 : 0;
  }
  return assigned;
}

/// The first of the partitions that has room for the most replicas, and their number.
std::pair<int, int> Placer::roomiest(const Hand& hand, std::span<const int> partitions) {
  std::pair best(partitions.front(), 0);
  for (const int partition : partitions) {
    const Simulator::Mark before = simulator_.mark();
    RoundRobin round_robin = round_robin_for(hand, partition);
    const int assigned = assign(hand, round_robin, partition, {});
    simulator_.revert(before);
    if (assigned > best.second) best = {partition, assigned};
    if (assigned == waiting_of(hand)) break;
  }
  return best;
}

/// Whether any replica was placed.
bool Placer::settle(Hand& hand, int partition, Portion portion) {
  const Simulator::Mark before = simulator_.mark();
  RoundRobin round_robin = round_robin_for(hand, partition);
  const int assigned = assign(hand, round_robin, partition, portion);
  if (assigned == 0 || (hand.gang && assigned < waiting_of(hand))) {
    simulator_.revert(before);
    return false;
  }
  round_robin.pass_turn();
  hand.placed += assigned;
  hand.partition = partition;
  return true;
}

bool Placer::serve(Hand& hand, Portion portion) {
  if (hand.partition != any_partition) return settle(hand, hand.partition, portion);
  const std::vector<int> own = partitions_of(hand, false);
  return settle(hand, own.size() == 1 ? own.front() : roomiest(hand, own).first, portion);
}

/// Assigns each waiting job as far as it goes. The queue that has the least of its guarantee goes next.
bool Placer::serve_all(std::optional<int> levels) {
  using Lane = std::pair<int, int>;
  std::map<Lane, std::queue<std::size_t>> lanes;
  for (std::size_t i = 0; i < hands_.size(); ++i) {
    const Hand& hand = *hands_[i];
    if (waiting_of(hand) == 0 || (levels && guarantor_of(hand, *levels) == root_queue)) continue;
    const Tenant& tenant = kind_of(hand).tenant;
    lanes[{tenant.queue, tenant.queue == root_queue ? default_partition : tenant.open.front()}].push(i);
  }
  std::priority_queue<std::tuple<double, std::size_t, Lane>,
                      std::vector<std::tuple<double, std::size_t, Lane>>, std::greater<>>
      due;
  const auto line_up = [&](const Lane& lane) {
    if (!lanes[lane].empty())
      due.emplace(simulator_.ledger().fullness(lane.first, lane.second), lanes[lane].front(), lane);
  };
  for (const auto& [lane, hands] : lanes) line_up(lane);
  bool progress = false;
  while (!due.empty()) {
    const auto [fullness, next, lane] = due.top();
    due.pop();
    Hand& hand = *hands_[next];
    Portion portion{levels};
    if (!due.empty() && !hand.gang) portion.most = slice_of(hand);
    const int had = hand.placed;
    progress |= serve(hand, portion);
    if (hand.placed - had < portion.most || waiting_of(hand) == 0) lanes[lane].pop();
    line_up(lane);
  }
  return progress;
}

bool Placer::borrow(Hand& hand) {
  const std::vector<int> lenders = partitions_of(hand, true);
  if (waiting_of(hand) == 0 || lenders.empty() || (hand.placed > 0 && !may_resettle_)) return false;
  const Simulator::Mark before = simulator_.mark();
  const int had = std::exchange(hand.placed, 0);
  for (const PodId pod : hand.pods) {
    if (simulator_.placement().node_of(pod) != no_node) simulator_.withdraw(pod);
  }
  const auto [lender, room] = roomiest(hand, lenders);
  if (room > had && settle(hand, lender, {})) return true;
  simulator_.revert(before);
  hand.placed = had;
  return false;
}

void Placer::run() {
  const auto has_guarantor = [&](int levels) {
    return std::ranges::any_of(hands_,
                               [&](const Hand* hand) { return guarantor_of(*hand, levels) != root_queue; });
  };
  for (int levels = 0; has_guarantor(levels); ++levels) serve_all(levels);
  // One job's coming can let in another, by affinity, and one that leaves to borrow frees room.
  for (bool progress = true; progress;) {
    progress = serve_all(std::nullopt);
    if (progress) continue;
    for (Hand* hand : hands_) progress |= borrow(*hand);
  }
}

Placer::Shortfall Placer::shortfall_of(Hand& hand) {
  const Simulator::Mark before = simulator_.mark();
  const int partition = hand.gang ? roomiest(hand, kind_of(hand).tenant.open).first : hand.partition;
  RoundRobin round_robin = round_robin_for(hand, partition);
  Shortfall shortfall{hand.gang ? assign(hand, round_robin, partition, {}) : hand.placed};
  const auto next =
      std::ranges::find(hand.pods, no_node, [&](PodId pod) { return simulator_.placement().node_of(pod); });
  if (next != hand.pods.end()) {
    shortfall.obstacles = obstacles_to(simulator_, *next, [&](NodeId node) {
      return round_robin.replicas_on(node) > 0
                 ? Refusal{"one-per-node", "it holds a replica already"}
                 : Refusal{"partition", "the job does not fit in the node's partition whole"};
    });
  }
  simulator_.revert(before);
  return shortfall;
}

}  // namespace stowage

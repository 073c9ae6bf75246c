#include "planner/moves/exchanges.hpp"

#include "planner/moves/bulk.hpp"
#include "planner/tune.hpp"

namespace stowage {

Exchanges::Exchanges(const State& state, Random& random) : placement_(state.placement()), random_(random) {
  for (const PodId pod : state.problem().movable()) {
    if (placement_.node_of(pod) != no_node) pods_.push_back(pod);
  }
  sort_by_bulk(state.problem(), pods_);
}

Exchange Exchanges::draw() {
  const Problem& problem = placement_.problem();
  const int rank = random_.below(pods_.size());
  const PodId pod = pods_[rank];
  const PodFacts& facts = problem.pod(pod);
  Exchange exchange{pod, placement_.node_of(pod)};
  const int choice = random_.below(32);
  if (choice < TUNE("home", 6) && facts.home != no_node && facts.home != exchange.from) {
    exchange.to = facts.home;
    const std::span<const PodId> there = placement_.pods_on(facts.home);
    if (choice > 1 && !there.empty()) exchange.other = random_.pick(there);
  } else if (choice < TUNE("reloc", 14)) {
    const std::span<const NodeId> eligible = problem.eligible_nodes(facts.kind);
    const std::span<const NodeId> kept = placement_.kept_nodes();
    // Drawing from the eligible nodes also offers the released ones.
    const bool by_eligibility = choice == 0 || eligible.size() < kept.size();
    if (by_eligibility ? eligible.empty() : kept.empty()) return {};
    exchange.to = random_.pick(by_eligibility ? eligible : kept);
  } else {
    // Between full nodes only pods of about one size can trade places.
    const std::size_t reach = std::max<std::size_t>(pods_.size() >> random_.below(TUNE("reach", 6)), 2);
    const std::size_t first =
        std::min(rank - std::min<std::size_t>(rank, reach / 2), pods_.size() - std::min(reach, pods_.size()));
    exchange.other = pods_[first + random_.below(std::min(reach, pods_.size()))];
    exchange.to = placement_.node_of(exchange.other);
  }
  const bool idle =
      exchange.to == exchange.from || (exchange.other != no_pod && !problem.pod(exchange.other).movable);
  return idle ? Exchange{} : exchange;
}

}  // namespace stowage

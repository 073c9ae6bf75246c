#include "planner/moves/exchanges.hpp"

#include "planner/moves/bulk.hpp"

namespace stowage {
namespace {

std::span<const NodeId> fewer_of(std::span<const NodeId> a, std::span<const NodeId> b) {
  return a.size() < b.size() ? a : b;
}

}  // namespace

Exchanges::Exchanges(const State& state, Random& random)
    : state_(state), placement_(state.placement()), random_(random) {
  for (const PodId pod : state.problem().movable()) {
    if (placement_.node_of(pod) != no_node) pods_.push_back(pod);
  }
  sort_by_bulk(state.problem(), pods_);
}

std::span<const Exchange> Exchanges::draw_several() {
  const Problem& problem = placement_.problem();
  const Sizes& sizes = problem.sizes();
  constexpr std::size_t draws_a_pod = 4;
  int rank = 0;
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    if (i % draws_a_pod == 0) rank = draw_rank();
    batch_[i] = draw_for(rank);
  }
  std::size_t kept = 0;
  for (const Exchange& exchange : batch_) {
    if (exchange.pod == no_pod || !state_.plausible(exchange)) continue;
    batch_[kept++] = exchange;
    for (int block = 0; sizes.curve_count() > 0 && block < sizes.blocks(); ++block) {
      __builtin_prefetch(placement_.load(exchange.to, 0) + block);
      __builtin_prefetch(placement_.load(exchange.from, 0) + block);
      __builtin_prefetch(sizes.load(problem.size_of(exchange.pod)) + block);
      __builtin_prefetch(sizes.load(problem.size_of(exchange.other)) + block);
    }
  }
  return std::span(batch_).first(kept);
}

void Exchanges::find_restless() {
  const Problem& problem = placement_.problem();
  restless_.clear();
  for (int rank = 0; rank < std::ssize(pods_); ++rank) {
    const PodId pod = pods_[rank];
    const PodFacts& facts = problem.pod(pod);
    const NodeId from = placement_.node_of(pod);
    const auto gains_at = [&](NodeId to) {
      return to != no_node && to != from && placement_.kept(to) && state_.within_reach(pod, to) &&
             state_.estimate({pod, from, to}) < 0;
    };
    const std::span<const NodeId> nodes =
        fewer_of(problem.candidate_nodes(facts.kind), placement_.kept_nodes());
    bool restless = gains_at(facts.home);
    for (int look = 0; look < 3 && !restless && !nodes.empty(); ++look)
      restless = gains_at(random_.pick(nodes));
    if (restless) restless_.push_back(rank);
  }
}

/// Bulky pods decide most of the cost and are the hardest to move, so they are drawn more often.
int Exchanges::draw_rank() {
  // A few pods that cannot be helped must not take half of the work.
  if (random_.below(pods_.size()) < 20 * std::ssize(restless_) && random_.one_in(2))
    return random_.pick(restless_);
  double share = random_.uniform();
  for (int times = random_.below(3); times > 0; --times) share *= random_.uniform();
  return static_cast<int>(share * static_cast<double>(pods_.size()));
}

Exchange Exchanges::draw_for(int rank) {
  const Problem& problem = placement_.problem();
  const PodId pod = pods_[rank];
  const PodFacts& facts = problem.pod(pod);
  Exchange exchange{pod, placement_.node_of(pod)};
  // Of 32 draws, 6 send a pod home if it is away, 8 more relocate it, and the rest are swaps.
  const int choice = random_.below(32);
  if (choice < 6 && facts.home != no_node && facts.home != exchange.from) {
    exchange.to = facts.home;
    const std::span<const PodId> there = placement_.pods_on(facts.home);
    if (choice > 1 && !there.empty()) exchange.other = random_.pick(there);
  } else if (choice < 14) {
    const std::span<const NodeId> eligible = problem.candidate_nodes(facts.kind);
    const std::span<const NodeId> kept = placement_.kept_nodes();
    // Drawing from the eligible nodes also offers the released ones.
    const bool by_eligibility = choice == 13 || eligible.size() < kept.size();
    if (by_eligibility ? eligible.empty() : kept.empty()) return {};
    exchange.to = random_.pick(by_eligibility ? eligible : kept);
  } else {
    // Between full nodes only pods of about one size can trade places.
    const std::size_t reach = std::max<std::size_t>(pods_.size() >> random_.below(6), 2);
    const std::size_t first =
        std::min(rank - std::min<std::size_t>(rank, reach / 2), pods_.size() - std::min(reach, pods_.size()));
    exchange.other = pods_[first + random_.below(std::min(reach, pods_.size()))];
    exchange.to = placement_.node_of(exchange.other);
  }
  if (exchange.to == exchange.from) return {};
  if (exchange.other == no_pod) return exchange;
  const PodFacts& other = problem.pod(exchange.other);
  // Swapping twins changes nothing, unless it takes one of them home.
  const bool twins = other.kind == facts.kind && exchange.to != facts.home && exchange.from != other.home;
  return other.movable && !twins ? exchange : Exchange{};
}

}  // namespace stowage

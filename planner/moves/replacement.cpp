#include "planner/moves/replacement.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "planner/moves/bulk.hpp"

namespace stowage {
namespace {

/// Pods do not fill the last of the free room, so a replacement counts on no more than this share of it.
constexpr double most_of_free_room = 0.85;

std::vector<NodeId> draw_nodes_to_replace(const Placement& placement, Random& random) {
  const Problem& problem = placement.problem();
  const auto count = static_cast<std::size_t>(random.pick(std::array{1, 1, 1, 2, 2, 3}));
  std::vector<NodeId> nodes;
  for (int draw = 0; draw < 12 && nodes.size() < count; ++draw) {
    const NodeId node = random.pick(placement.kept_nodes());
    const bool is_near = nodes.empty() || problem.node(node).zone == problem.node(nodes.front()).zone;
    if ((is_near || random.one_in(4)) && std::ranges::count(nodes, node) == 0 &&
        can_be_emptied(placement, node))
      nodes.push_back(node);
  }
  return nodes;
}

/// By column: what the nodes' pods ask for, beyond a share of the free room elsewhere. A share below 0 adds
/// that much of their own free room instead.
std::vector<double> lack_without(const Placement& placement, std::span<const NodeId> nodes,
                                 std::span<const double> free, double share) {
  const Problem& problem = placement.problem();
  std::vector<double> lack(free.size());
  for (int column = 0; column < std::ssize(lack); ++column) {
    lack[column] = -std::max(share, 0.0) * free[column];
    for (const NodeId node : nodes) {
      lack[column] += std::abs(share) * room_on(placement, node, column);
      for (const PodId pod : placement.pods_on(node))
        lack[column] += problem.pod(pod).movable
                            ? static_cast<double>(problem.sizes().request(problem.pod(pod).kind)[column])
                            : 0;
    }
  }
  return lack;
}

std::vector<NodeId> beside(const Problem& problem, NodeId node, std::span<const NodeId> released) {
  std::vector<NodeId> nodes;
  std::ranges::copy_if(released, std::back_inserter(nodes), [&](NodeId other) {
    return problem.node(other).zone == problem.node(node).zone && problem.node(other).takes_pods &&
           problem.snapshot().nodes[other].pool == problem.snapshot().nodes[node].pool;
  });
  return nodes;
}

/// By ceiling: how much of it would be left after the trade.
std::vector<double> headroom_after(const State& state, const NodeTrade& trade) {
  std::vector<double> left;
  for (const SupplyCeiling& ceiling : state.ceilings()) {
    double& room = left.emplace_back(ceiling.most + 1e-9);
    for (const NodeId node : state.placement().kept_nodes()) room -= ceiling.use[node];
    for (const NodeId node : trade.close) room += ceiling.use[node];
    for (const NodeId node : trade.open) room -= ceiling.use[node];
  }
  return left;
}

}  // namespace

std::optional<NodeTrade> draw_replacement(const State& state, Random& random,
                                          std::span<const NodeId> released, std::span<const double> free) {
  const Placement& placement = state.placement();
  const Problem& problem = state.problem();
  NodeTrade trade{draw_nodes_to_replace(placement, random)};
  state.work() += 16 + std::ssize(released) / 4;
  if (trade.close.empty()) return std::nullopt;
  // Where a loss must be survived, most of the free room is spoken for.
  const double share =
      state.survival() != nullptr ? 1.1 * random.uniform() - 0.9 : most_of_free_room * random.uniform();
  std::vector<double> lack = lack_without(placement, trade.close, free, share);
  double budget = 0;
  for (const NodeId node : trade.close) budget += problem.node(node).price * (1 - 1e-9);

  const std::vector<NodeId> others = beside(problem, trade.close.back(), released);
  if (!others.empty() && random.one_in(2)) {
    const NodeId node = trade.open.emplace_back(random.pick(others));
    budget -= problem.node(node).price;
    for (int column = 0; column < std::ssize(lack); ++column)
      lack[column] -= room_on(placement, node, column);
  }
  const std::vector<double> headroom = headroom_after(state, trade);
  NodeId best = no_node;
  for (const NodeId node : beside(problem, trade.close.front(), released)) {
    bool is_better = problem.node(node).price < budget && std::ranges::count(trade.open, node) == 0;
    for (int column = 0; is_better && column < std::ssize(lack); ++column)
      is_better = room_on(placement, node, column) >= lack[column];
    for (std::size_t at = 0; is_better && at < headroom.size(); ++at)
      is_better = state.ceilings()[at].use[node] <= headroom[at];
    if (!is_better) continue;
    best = node;
    budget = problem.node(node).price;
  }
  if (best == no_node) return std::nullopt;
  trade.open.push_back(best);
  return trade;
}

}  // namespace stowage

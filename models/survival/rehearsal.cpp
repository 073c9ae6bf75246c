#include "models/survival/rehearsal.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace stowage {
namespace {

/// A larger cluster gets one packing, and not four.
constexpr int most_pods_for_all_orders = 20'000;

}  // namespace

bool is_replaced_when_lost(const Problem& problem, PodId pod) {
  return problem.pod(pod).needs_node && problem.kind_of(pod).workload >= 0;
}

std::vector<std::vector<NodeId>> losses_of(const Placement& placement, Survive extent) {
  const Problem& problem = placement.problem();
  std::map<int, std::pair<int, std::vector<NodeId>>> by_domain;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    // A virtual node stands for a service, and no machine behind it can be lost.
    if (!placement.kept(node) || problem.snapshot().nodes[node].is_virtual) continue;
    auto& [pods, nodes] = by_domain[extent == Survive::zone ? problem.node(node).zone : node];
    pods += placement.tenants(node);
    nodes.push_back(node);
  }
  std::vector<std::pair<int, std::vector<NodeId>>> ranked;
  ranked.reserve(by_domain.size());
  for (auto& [domain, loss] : by_domain) ranked.emplace_back(-loss.first, std::move(loss.second));
  std::ranges::sort(ranked);
  std::vector<std::vector<NodeId>> losses;
  for (auto& [rank, nodes] : ranked) {
    if (rank < 0) losses.push_back(std::move(nodes));
  }
  return losses;
}

void Rehearsal::prepare(Nodes nodes) {
  const Problem& problem = placement_.problem();
  shape_of_.assign(problem.class_count(), -1);
  present_.assign(problem.node_count(), true);
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (placement_.kept(node)) continue;
    if (problem.is_new(node)) {
      present_[node] = false;
      continue;
    }
    if (nodes == Nodes::all) {
      placement_.set_spare(node, true);
      for (const auto& rule : rules_) rule->count_kept(placement_, node, 1);
      continue;
    }
    while (!placement_.pods_on(node).empty()) change(placement_.pods_on(node).back(), node, -1);
    set_present(node, false);
  }
  const std::vector<Sizes::Column>& columns = problem.sizes().columns();
  for (const int sign : {-1, 1}) {
    for (const ResourceKind kind : {ResourceKind::cpu, ResourceKind::memory}) {
      const auto column = std::ranges::find(columns, kind, &Sizes::Column::kind);
      if (column != columns.end()) orders_.push_back({static_cast<int>(column - columns.begin()), sign});
    }
  }
  if (orders_.empty() || problem.pod_count() > most_pods_for_all_orders) orders_.resize(1);
  rank_nodes();
  work_ += problem.pod_count() / 4;
}

void Rehearsal::rank_nodes() {
  const Sizes& sizes = placement_.problem().sizes();
  room_.clear();
  peaks_.clear();
  for (NodeId node = 0; node < std::ssize(present_); ++node) {
    for (int curve = 0; curve < sizes.curve_count(); ++curve) {
      Peak& peak = peaks_.emplace_back(0, std::numeric_limits<std::int32_t>::max());
      for (int period = 0; period < sizes.periods(); ++period) {
        const std::int32_t room =
            sizes.ceiling(node, curve) -
            placement_.load(node, curve)[period / Block::width].periods[period % Block::width];
        if (room < peak.room) peak = {period, room};
      }
    }
    for (int column = 0; column < sizes.width(); ++column)
      room_.push_back(sizes.limit(node)[column] - placement_.requested(node)[column]);
  }
  for (Order& order : orders_) {
    order.shortlists.clear();
    order.nodes.clear();
    for (NodeId node = 0; node < std::ssize(present_); ++node) {
      if (present_[node] && placement_.problem().node(node).takes_pods)
        order.nodes.emplace_back(key_of(order, node), node);
    }
    std::ranges::sort(order.nodes);
  }
}

void Rehearsal::set_present(NodeId node, bool present) {
  present_[node] = present;
  for (const auto& rule : rules_) rule->count_present(placement_, node, present ? 1 : -1);
}

void Rehearsal::change(PodId pod, NodeId node, int by) {
  const bool was_kept = placement_.kept(node);
  by > 0 ? placement_.add(pod, node) : placement_.remove(pod);
  const ClassId kind = placement_.problem().pod(pod).kind;
  for (const auto& rule : rules_) {
    if (rule->concerns(kind)) rule->count(placement_, pod, node, by);
    if (placement_.kept(node) != was_kept) rule->count_kept(placement_, node, by);
  }
  work_ += 2;
}

std::vector<PodId> Rehearsal::without_room(std::vector<PodId> pods, const Judge& judge,
                                           std::span<const int> put_off) {
  const auto is_put_off = [&](PodId pod) { return put_off[placement_.problem().pod(pod).kind] > 0; };
  const bool twice = !put_off.empty() && std::ranges::any_of(pods, is_put_off);
  std::vector<PodId> best;
  int least = std::numeric_limits<int>::max();
  for (std::size_t attempt = 0; attempt < orders_.size() * (twice ? 2 : 1) && least > 0; ++attempt) {
    Order& order = orders_[attempt % orders_.size()];
    sort_for(order, attempt < orders_.size() ? std::span<const int>() : put_off, pods);
    std::vector<PodId> left = pack(order, pods);
    for (const PodId pod : pods) {
      if (placement_.node_of(pod) != no_node) change(pod, placement_.node_of(pod), -1);
    }
    if (const int badness = judge(left); badness < least) {
      least = badness;
      best = std::move(left);
    }
  }
  return best;
}

std::vector<PodId> Rehearsal::stranded_by(std::span<const NodeId> lost, const Judge& judge,
                                          std::span<const int> put_off) {
  std::vector<std::pair<PodId, NodeId>> homes;
  std::vector<PodId> pods;
  for (const NodeId node : lost) {
    while (!placement_.pods_on(node).empty()) {
      const PodId pod = placement_.pods_on(node).back();
      change(pod, node, -1);
      homes.emplace_back(pod, node);
      if (is_replaced_when_lost(placement_.problem(), pod)) pods.push_back(pod);
    }
    set_present(node, false);
  }
  lost_ = lost;
  std::vector<PodId> stranded = without_room(std::move(pods), judge, put_off);
  lost_ = {};
  for (const NodeId node : lost) set_present(node, true);
  for (const auto& [pod, node] : homes) change(pod, node, 1);
  return stranded;
}

void Rehearsal::rehouse(std::vector<PodId> pods) {
  std::vector<std::pair<PodId, NodeId>> homes;
  for (const PodId pod : pods) {
    const NodeId node = placement_.node_of(pod);
    if (node == no_node) continue;
    change(pod, node, -1);
    homes.emplace_back(pod, node);
  }
  sort_for(orders_.front(), {}, pods);
  pack(orders_.front(), std::move(pods));
  for (const auto& [pod, node] : homes) {
    if (placement_.node_of(pod) == no_node) change(pod, node, 1);
  }
  rank_nodes();
}

}  // namespace stowage

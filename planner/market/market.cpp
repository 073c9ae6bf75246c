#include "planner/market/market.hpp"

#include <algorithm>

#include "cluster/new_nodes.hpp"
#include "planner/market/shortlist.hpp"

namespace stowage {
namespace {

Snapshot with_offers(const Snapshot& snapshot, std::span<const Offer> offers) {
  std::vector<Provision> nodes(offers.size());
  std::ranges::transform(offers, nodes.begin(), &Offer::provision);
  name_in_order(nodes, snapshot, "offer");
  return with_absent_nodes(snapshot, nodes);
}

}  // namespace

Market::Market(const Problem& base, std::vector<Offer> offers, const Extensions* extensions)
    : offers_(std::move(offers)),
      snapshot_(with_offers(base.snapshot(), offers_)),
      model_(snapshot_, base.settings(), extensions) {}

std::vector<Provision> Market::shortlist(std::span<const Provision> also, const Effort& limit) {
  std::vector<int> copies = copies_to_offer(offers_, relaxation_for(hopeful_layout(model_), limit), limit);
  std::vector<int> asked(offers_.size());
  for (const Provision& node : also) {
    const auto offer = std::ranges::find_if(
        offers_, [&](const Offer& each) { return is_same_offer(snapshot_, node, each.provision); });
    if (offer != offers_.end()) ++asked[offer - offers_.begin()];
  }
  std::vector<Provision> nodes;
  for (std::size_t at = 0; at < offers_.size(); ++at)
    nodes.insert(nodes.end(), std::max(copies[at], asked[at]), offers_[at].provision);
  name_in_order(nodes, snapshot_, "offer");
  return nodes;
}

const Relaxation& Market::relaxation_for(const Layout& layout, const Effort& limit) {
  const Problem& problem = model_.problem();
  Placement placement = model_.start();
  std::vector<bool> housed;
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    // Pods flow from wherever they are, so any absent node will do for all.
    const NodeId node = std::min(layout.node_of[pod], problem.existing_count());
    housed.push_back(node != no_node && problem.node(node).grade != Grade::fatal);
    if (node == placement.node_of(pod)) continue;
    if (placement.node_of(pod) != no_node) placement.remove(pod);
    if (node != no_node) placement.add(pod, node);
  }
  if (!relaxation_ || housed != housed_)
    relaxation_ =
        std::make_unique<Relaxation>(model_, placement, for_simplex(limit), problem.pod_count() + 1);
  housed_ = std::move(housed);
  return *relaxation_;
}

bool is_same_offer(const Snapshot& snapshot, const Provision& earlier, const Provision& now) {
  if (std::tie(earlier.instance_type, earlier.zone, earlier.spot) !=
      std::tie(now.instance_type, now.zone, now.spot))
    return false;
  const auto then = snapshot.find_node(earlier.like);
  return !then || snapshot.nodes[*then].pool == snapshot.nodes[snapshot.find_node(now.like).value()].pool;
}

}  // namespace stowage

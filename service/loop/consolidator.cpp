#include "service/loop/consolidator.hpp"

#include "cluster/price.hpp"
#include "service/loop/round.hpp"

namespace stowage::service {

double price_of_nodes(const Snapshot& snapshot, const Settings& settings) {
  double price = 0;
  for (const Node& node : snapshot.nodes) price += price_of_node(node, settings);
  return price;
}

RoundDecision Consolidator::decide(Snapshot snapshot, const Settings& settings, const Situation& situation) {
  return Round(*this, std::move(snapshot), settings, situation).decide();
}

}  // namespace stowage::service

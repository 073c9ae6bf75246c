#pragma once

#include "cluster/settings.hpp"

namespace stowage {

/// What the settings charge for a node that has no price of its own.
inline double price_by_size(const Node& node, const Settings& settings) {
  double price = settings.price_per_node;
  for (const auto& [resource, amount] : node.allocatable) {
    price +=
        settings.prices.of(kind_of(resource), 0) * in_natural_units(resource, static_cast<double>(amount));
  }
  return price;
}

/// What a node costs for an hour.
inline double price_of_node(const Node& node, const Settings& settings) {
  return node.is_virtual ? 0 : node.price.value_or(price_by_size(node, settings));
}

}  // namespace stowage

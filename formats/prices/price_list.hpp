#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

struct ListedPrice {
  double price = 0;
  bool is_on_demand = false;  ///< It is that of the node's type, and no spot price.
};

struct PriceList {
  std::string file;
  std::vector<std::optional<ListedPrice>> by_node;  ///< In the snapshot's order.
};

/// Reads a table with rows by node, by instance type or both. Throws InputError for bad input.
PriceList read_price_list(const std::filesystem::path& file, const Snapshot& snapshot,
                          std::vector<std::string>& warnings);

}  // namespace stowage

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

struct PriceFiles {
  std::vector<std::filesystem::path> lists;  ///< The first that prices a node wins.
  std::optional<std::filesystem::path> catalog;
};

/// What the functions of prices.hpp do, in one go: a node is priced by its size only when no file prices it.
void price_nodes(Snapshot& snapshot, const Settings& settings, const PriceFiles& files,
                 std::vector<std::string>& warnings);

}  // namespace stowage

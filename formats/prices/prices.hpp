#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// Prices nodes from a CSV file with rows by node, by instance type or both. A node's row wins over its
/// type's, and both over a price that it had. A node that still has none is priced by its size, with a
/// warning: at the settings' rates, scaled to the priced nodes when they are the default ones, which have no
/// currency. Throws InputError for bad input, and when the file prices no node.
void add_prices(Snapshot& snapshot, const Settings& settings, const std::filesystem::path& file,
                std::vector<std::string>& warnings);

}  // namespace stowage

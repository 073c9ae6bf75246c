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
/// currency. A spot node takes its type's spot price, or gets a warning. Throws InputError for bad input, and
/// when the file prices no node.
void add_prices(Snapshot& snapshot, const Settings& settings, const std::filesystem::path& file,
                std::vector<std::string>& warnings);

/// Fills `Snapshot::catalog` from a file of instance types, less `provision.discount`, so that `optimize` may
/// add nodes. It prices the nodes that have no price yet, by their type or else by their size, so call
/// `add_prices` after it. docs/catalogs.md has the formats. Throws InputError for bad input.
void add_catalog(Snapshot& snapshot, const Settings& settings, const std::filesystem::path& file,
                 std::vector<std::string>& warnings);

/// Gives the nodes of `provision.paid` the price 0. The two functions above end with this.
void mark_paid_nodes(Snapshot& snapshot, const Settings& settings, std::vector<std::string>& warnings);

}  // namespace stowage

#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

// A cluster as tables of nodes, pods, forecasts and colocation limits. docs/csv-input.md describes them.
//
// A table is known by its file's name, and otherwise by its header. Several of one kind are merged, and the
// order of files does not matter. Files named usage-* are passed over in silence, and other unknown tables
// with a warning. So is a file among `unnamed`, those found in folders, that cannot be read and shows no sign
// of being such a table. Warnings are safe to print. Bad input throws InputError.

namespace stowage {

/// There must be a table of nodes among `files`.
Snapshot read_csv_cluster(std::span<const std::filesystem::path> files, std::vector<std::string>& warnings,
                          const std::set<std::filesystem::path>& unnamed = {});

/// Adds forecasts and colocation limits to a snapshot that has its nodes and pods from elsewhere, sorted. A
/// table of nodes or pods is an error here, unless it is among `unnamed` and only its header says what it is.
void add_csv_tables(Snapshot& snapshot, std::span<const std::filesystem::path> files,
                    std::vector<std::string>& warnings, const std::set<std::filesystem::path>& unnamed = {});

}  // namespace stowage

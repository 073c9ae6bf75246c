#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// Gives nodes the signals that `model` reads, from a CSV file with a row a node. With a column of times, a
/// node may have many rows, and its latest counts. An empty cell gives nothing: `signal_gaps` reports those.
/// Throws InputError when the file lacks a signal that is not built in, or names no node of the snapshot.
void add_signals(Snapshot& snapshot, const HealthModel& model, const std::filesystem::path& file,
                 std::vector<std::string>& warnings);

}  // namespace stowage

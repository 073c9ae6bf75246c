#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/csv/table.hpp"

// The tables that speak of a snapshot's workloads. Rows for workloads that have no pod are dropped, with a
// warning.

namespace stowage {

inline constexpr int max_forecast_periods = 10'000;

/// In a forecast, these mark a name as a pod's, and as that of a node with load that belongs to no pod.
inline constexpr std::string_view forecast_pod_prefix = "pod:";
inline constexpr std::string_view forecast_node_prefix = "node:";

void add_forecast(Snapshot& snapshot, CsvTable& table, std::vector<std::string>& warnings);

/// Leaves the snapshot's colocations sorted, with the tightest limit for each pair.
void add_colocations(Snapshot& snapshot, CsvTable& table, std::vector<std::string>& warnings);

}  // namespace stowage

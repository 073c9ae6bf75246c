#pragma once

#include <span>
#include <string>
#include <vector>

#include "cluster/grade.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// Each node's health. A term of the model reads the node's own signal of that name, or else a built-in one,
/// or else its typical value. Throws InputError when it has none of these. A node that is not Ready is fatal,
/// and has health 0 unless the model has a term for not_ready.
std::vector<NodeHealth> assess_nodes(const Snapshot& snapshot, const Settings& settings);

/// Warnings about the Ready nodes for which typical values stand in. Safe on a terminal.
std::vector<std::string> signal_gaps(const Snapshot& snapshot, const HealthModel& model);

Grade grade_cluster(const Snapshot& snapshot, const HealthSettings& settings,
                    std::span<const NodeHealth> nodes);

}  // namespace stowage

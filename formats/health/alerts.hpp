#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// Gives each firing alert of a file to its node, or else to the cluster. docs/health.md lists the formats
/// and the rules. Alerts end up sorted and without repeats, so the order of alerts and of files does not
/// matter. Warns of what it leaves out or does not know, and throws InputError for bad input.
void add_alerts(Snapshot& snapshot, const HealthSettings& settings, const std::filesystem::path& file,
                std::vector<std::string>& warnings);

}  // namespace stowage

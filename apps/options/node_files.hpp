#pragma once

#include <optional>
#include <vector>

#include "apps/cli/command.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

// --health-model, --signals, --alerts, --prices and --catalog: what is known of nodes beyond the snapshot.

namespace stowage {

std::vector<Option> node_file_options();

/// Of those, --prices and --catalog, and then --signals and --alerts.
std::vector<Option> price_file_options();
std::vector<Option> health_file_options();

/// The model of --health-model, if that is given. Warns of one that predicts little.
std::optional<HealthModel> load_health_model(const Arguments& arguments);

/// Adds the signals, alerts, prices and catalog that are given, as `settings` read them, and prints the
/// warnings.
void load_node_files(const Arguments& arguments, const Settings& settings, Snapshot& snapshot);

/// Its two halves, which leave the warnings to the caller.
void load_price_files(const Arguments& arguments, const Settings& settings, Snapshot& snapshot,
                      std::vector<std::string>& warnings);
void load_health_files(const Arguments& arguments, const Settings& settings, Snapshot& snapshot,
                       std::vector<std::string>& warnings);

}  // namespace stowage

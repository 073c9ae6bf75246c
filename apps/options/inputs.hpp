#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "apps/cli/command.hpp"
#include "cluster/containers.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "formats/config/config_file.hpp"
#include "formats/usage/window.hpp"
#include "statistics/forecast/forecast.hpp"

// What every subcommand that reads a cluster takes. An option that is added here reaches them all.

namespace stowage {

/// SNAPSHOT..., then a subcommand's `own` options, then the shared ones.
std::vector<Option> with_input_options(std::vector<Option> own);

/// The same without SNAPSHOT, for a subcommand that reads a live cluster.
std::vector<Option> with_settings_options(std::vector<Option> own);

/// What those give for a Kubernetes cluster.
Settings load_live_settings(const Arguments& arguments);

/// What --allow names.
Allowances allowances_of(const Arguments& arguments);

struct Inputs {
  Snapshot snapshot;
  std::optional<Settings> config;  ///< Over its profile.
  std::optional<Profile> profile;  ///< From --profile.
  Allowances allow;
  std::optional<Survive> survive;
  std::optional<HealthModel> health_model;
  std::optional<std::vector<Queue>> queues;  ///< From YARN's files.
  PartitionSettings partitions;              ///< From YARN's files and --partition-label.
  ForecastReport forecast;                   ///< How usage became the snapshot's forecast.

  bool has_usage() const { return !forecast.resources.empty(); }

  /// The config's settings, or without a config `otherwise` and then the profile, with what the other options
  /// add to them.
  Settings settings(const Settings& otherwise = {}) const;
};

/// Prints the readers' warnings. The snapshot is read last, so that a slip in an option is reported at once.
/// Signals, alerts and prices join the snapshot, and any usage becomes its forecast, under
/// `settings(otherwise)`.
Inputs load_inputs(const Arguments& arguments, const Settings& otherwise = {});

/// The part of the usage that a command needs, once the cluster and the settings are known.
using UsageNeeded = std::function<UsageWindow(const Snapshot&, const Settings&)>;

/// What a forecast can look at.
UsageWindow forecast_window(const Snapshot& snapshot, const Settings& settings);

/// As `load_inputs`, but leaves the usage that is `needed` as it was read, and makes no forecast of it. Also
/// fills any `sizing`.
Inputs load_inputs_and_usage(const Arguments& arguments, Usage& usage, const UsageNeeded& needed,
                             const Settings& otherwise = {}, SizingFacts* sizing = nullptr);

/// What `load_inputs` does with the usage.
void add_forecast(const Arguments& arguments, const Usage& usage, Inputs& inputs,
                  const Settings& otherwise = {});

/// For a command that has done with its snapshot. Freeing 150,000 pods one by one takes a second, which the
/// end of the process does at once. A later call frees the snapshot of the one before.
void free_at_exit(Snapshot snapshot);

}  // namespace stowage

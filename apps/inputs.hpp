#pragma once

#include <optional>
#include <vector>

#include "apps/command.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

// What every subcommand that reads a cluster takes. An option that is added here reaches them all.

namespace stowage {

/// SNAPSHOT..., then a subcommand's `own` options, then the shared ones.
std::vector<Option> with_input_options(std::vector<Option> own);

struct Inputs {
  Snapshot snapshot;
  std::optional<Settings> config;
  Allowances allow;

  /// The config's settings, or without a config `otherwise`, with what the other options add to them.
  Settings settings(const Settings& otherwise = {}) const;
};

/// Prints the readers' warnings. The snapshot is read last, so that a slip in an option is reported at once.
Inputs load_inputs(const Arguments& arguments);

}  // namespace stowage

#pragma once

#include <string>
#include <vector>

#include "apps/cli/command.hpp"
#include "scheduler/fleet/batcher.hpp"
#include "scheduler/fleet/fleet.hpp"

namespace stowage {

inline const Option cluster_option{
    .name = "--cluster",
    .value = "NAME=SNAPSHOT",
    .help = "A cluster of the fleet. Repeat it for each, and for each further file of one",
    .repeats = true};

/// A subcommand's `own` options, then --cluster and all that describes a cluster. Those that take a file take
/// it as NAME=FILE for one cluster, or as FILE for all.
std::vector<Option> with_fleet_options(std::vector<Option> own);

/// In the order given.
std::vector<std::string> cluster_names(const Arguments& arguments);

/// The arguments as a command for that cluster alone would have them.
Arguments arguments_for(const Arguments& arguments, const std::string& cluster);

/// Loads every cluster, and prints their warnings. `snapshots`, if given, gets a copy of each.
Fleet load_fleet(const Arguments& arguments, const DispatchPolicy& policy = {},
                 std::map<std::string, Snapshot>* snapshots = nullptr);

/// --strategy, --buffer, --max-load and --seed.
std::vector<Option> dispatch_options();
DispatchPolicy dispatch_policy_of(const Arguments& arguments);

}  // namespace stowage

#pragma once

#include "benchmarks/flags.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage::study {

/// From --config, --allow, --evaluations and --effort.
Settings settings_from(const Flags& flags);

/// Reads the operands, and forecasts any usage as `stowage optimize` does, which `settings` then records.
Snapshot snapshot_from(const Flags& flags, Settings& settings);

}  // namespace stowage::study

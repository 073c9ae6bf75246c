#pragma once

#include <cstdint>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// The seconds before the last sample that `forecast_usage` can look at, its own back-test included.
std::int64_t look_back_of(const Snapshot& snapshot, ForecastSettings settings);

}  // namespace stowage

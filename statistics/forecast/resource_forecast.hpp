#pragma once

#include "statistics/forecast/forecast.hpp"
#include "statistics/forecast/series_forecast.hpp"

namespace stowage {

struct ForecastTask {
  const Snapshot& snapshot;
  const Lineage& lineage;
  const History& history;
  const Timeline& past;  ///< Ends where the forecast starts.
  const ForecastSettings& settings;
  const Limits& limits;
  Estimate estimate;
};

/// Adds one resource's curves to `forecast`, and leaves those that it has.
ResourceReport forecast_resource(const ForecastTask& task, Forecast& forecast,
                                 std::vector<std::string>& warnings);

}  // namespace stowage

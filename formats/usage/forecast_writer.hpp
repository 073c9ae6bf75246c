#pragma once

#include <string>

#include "cluster/snapshot.hpp"

namespace stowage {

/// The text of a forecast.csv that gives the same forecast when it is read beside the same cluster.
std::string forecast_csv(const Forecast& forecast);

}  // namespace stowage

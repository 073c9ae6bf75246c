#pragma once

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "statistics/forecast/forecast.hpp"

namespace stowage {

/// How many pods have usage and how many fall back to requests, by resource. Adds nothing without usage.
void add_usage_counts(Page& page, const ForecastReport& report);

/// The forecast's own back-test, and its calibration.
void add_forecast_scores(Page& page, const ForecastReport& report, double quantile);

/// By resource. docs/forecasting.md lists the fields.
Json usage_json(const ForecastReport& report, bool each_series);

}  // namespace stowage

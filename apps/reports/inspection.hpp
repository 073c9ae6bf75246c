#pragma once

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "planner/inspect.hpp"
#include "statistics/forecast/forecast.hpp"

namespace stowage {

/// For a person. Long lists are cut.
Page inspection_text(const Snapshot& snapshot, const Settings& settings, const Inspection& found,
                     const ForecastReport& forecast);

/// docs/commands.md lists its fields.
Json inspection_json(const Snapshot& snapshot, const Settings& settings, const Inspection& found,
                     const ForecastReport& forecast);

inline bool health_is_a_prior(const Settings& settings) { return settings.health.model == HealthModel{}; }

}  // namespace stowage

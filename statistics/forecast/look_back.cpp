#include "statistics/forecast/look_back.hpp"

#include <algorithm>

#include "statistics/forecast/methods.hpp"

namespace stowage {

std::int64_t look_back_of(const Snapshot& snapshot, ForecastSettings settings) {
  // A given forecast fixes the number of periods, but a back-test leaves it out.
  if (!snapshot.forecast.empty()) settings.periods = std::max(settings.periods, snapshot.forecast.periods);
  // A trace starts a period early, and a counter's last sample may give no rate.
  constexpr int spare_periods = 2;
  return (Spans(settings).remembered() + spare_periods) * settings.period();
}

}  // namespace stowage

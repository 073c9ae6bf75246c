#include "statistics/forecast/forecast.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/usage_span.hpp"
#include "statistics/forecast/resource_forecast.hpp"

namespace stowage {
namespace {

/// The periods end just after the last sample, so that none is partly measured. They keep to the clock when
/// the samples allow.
Timeline past_timeline(const UsageSpan& span, const ForecastSettings& settings) {
  const std::int64_t period = settings.period();
  const Timestamp on_the_clock = (span.last / period + 1) * period;
  const Timestamp end = span.step == 0 ? on_the_clock : std::min(on_the_clock, span.last + span.step);
  const auto periods =
      std::min<std::int64_t>((end - span.first + period - 1) / period, Spans(settings).remembered());
  constexpr int most_slots = 12;
  return Timeline{end - periods * period, period, static_cast<int>(periods)}.sliced(span.step, most_slots);
}

void warn_of_doubts(const ResourceReport& report, double quantile, std::vector<std::string>& warnings) {
  const Calibration& calibration = report.calibration;
  if (calibration.node_periods == 0 || calibration.coverage >= quantile) return;
  warnings.push_back(fmt::format(
      "{} usage keeps passing its earlier peaks: even their sum covered only {:.1f}% of node-periods in the "
      "back-test. Leave room with limits.ceiling",
      report.resource, 100 * calibration.coverage));
}

}  // namespace

ForecastReport forecast_usage(Snapshot& snapshot, const Usage& usage, const Settings& settings,
                              Estimate estimate) {
  ForecastReport report;
  const Lineage lineage(snapshot);
  const std::vector<History> histories = attach(snapshot, lineage, usage, report.warnings);
  if (histories.empty()) return report;

  ForecastSettings wanted = settings.forecast;
  Forecast& forecast = snapshot.forecast;
  if (!forecast.empty() && forecast.periods != wanted.periods) {
    report.warnings.push_back(
        fmt::format("the given forecast has {0} periods, so usage is forecast for {0} of {1} seconds each; "
                    "if the given ones "
                    "have another length, set forecast.period_seconds",
                    forecast.periods, wanted.period()));
    wanted.periods = forecast.periods;
  }
  const UsageSpan span = *span_of(usage);
  if (snapshot.time - span.last > seconds_per_day) {
    report.warnings.push_back(fmt::format("the usage ends at {}, more than a day before the snapshot's {}",
                                          describe_time(span.last), describe_time(snapshot.time)));
  }
  const Timeline past = past_timeline(span, wanted);
  report.start = past.end();
  for (const History& history : histories) {
    report.resources.push_back(forecast_resource(
        {snapshot, lineage, history, past, wanted, settings.limits, estimate}, forecast, report.warnings));
    warn_of_doubts(report.resources.back(), wanted.quantile, report.warnings);
  }
  if (!forecast.empty()) forecast.periods = wanted.periods;
  return report;
}

}  // namespace stowage

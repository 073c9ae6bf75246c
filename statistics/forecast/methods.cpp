#include "statistics/forecast/methods.hpp"

#include <algorithm>
#include <functional>

#include "cluster/usage_span.hpp"

namespace stowage {
namespace {

/// Fewer errors than this say little about their own spread.
constexpr std::size_t fewest_errors = 12;

int cycle_length(std::int64_t seconds, std::int64_t period) {
  return seconds % period == 0 && seconds > period ? static_cast<int>(seconds / period) : 0;
}

void drop_unknown(std::vector<double>& values) {
  std::erase_if(values, [](double value) { return !known(value); });
}

double flat_level(std::span<const double> window, double quantile) {
  std::vector<double> values(window.begin(), window.end());
  drop_unknown(values);
  return upper_quantile(values, quantile);
}

/// The last peak, plus the quantile of the rises seen over as many periods. `idle` periods follow `window`.
Trace from_level(std::span<const double> window, int idle, const Spans& spans) {
  // Rises are measured over 1, 2, 4... periods, and interpolated between.
  std::vector<std::pair<int, double>> rises;
  std::vector<double> changes;
  const int furthest = std::min(idle + spans.ahead, static_cast<int>(window.size()) / 2);
  for (int doubled = 1; doubled < 2 * furthest; doubled *= 2) {
    const int lag = std::min(doubled, furthest);
    changes.resize(window.size() - lag);
    std::ranges::transform(window.subspan(lag), window, changes.begin(), std::minus());
    drop_unknown(changes);
    if (changes.size() < fewest_errors) continue;
    rises.emplace_back(lag, std::max(0.0, upper_quantile(changes, spans.quantile)));
  }
  if (rises.empty()) return {};

  Trace curve(spans.ahead);
  auto above = rises.begin();
  for (int period = 0; period < spans.ahead; ++period) {
    const int lag = idle + period + 1;
    while (above->first < lag && above + 1 != rises.end()) ++above;
    double rise = above->second;
    if (above != rises.begin() && lag < above->first) {
      const auto [near, near_rise] = *(above - 1);
      rise = std::lerp(near_rise, rise, static_cast<double>(lag - near) / (above->first - near));
    }
    curve[period] = window.back() + rise;
  }
  return curve;
}

/// The mean peak at each point of the cycle, plus the quantile of the errors that such means make.
Trace from_cycle(std::span<const double> window, int idle, int length, const Spans& spans) {
  if (length == 0 || std::ssize(window) < 2 * length) return {};
  std::vector<double> sum(length);
  std::vector<int> count(length);
  const auto for_each_known = [&](auto visit) {
    int phase = 0;
    for (const double peak : window) {
      if (known(peak)) visit(phase, peak);
      if (++phase == length) phase = 0;
    }
  };
  for_each_known([&](int phase, double peak) {
    sum[phase] += peak;
    ++count[phase];
  });
  std::vector<double> errors;
  errors.reserve(window.size());
  // Each peak is left out of the mean that it is compared with, or the errors would look too small.
  for_each_known([&](int phase, double peak) {
    if (count[phase] > 1) errors.push_back(peak - (sum[phase] - peak) / (count[phase] - 1));
  });
  if (errors.size() < fewest_errors) return {};

  const double margin = upper_quantile(errors, spans.quantile);
  const double unseen = std::ranges::count(count, 0) > 0 ? flat_level(window, spans.quantile) : 0;
  Trace curve(spans.ahead);
  for (int period = 0; period < spans.ahead; ++period) {
    const auto phase = (std::ssize(window) + idle + period) % length;
    curve[period] = count[phase] == 0 ? unseen : std::max(0.0, sum[phase] / count[phase] + margin);
  }
  return curve;
}

}  // namespace

Spans::Spans(const ForecastSettings& settings) : quantile(settings.quantile) {
  constexpr int shortest_window = 28;
  const std::int64_t period = settings.period();
  day = static_cast<int>(std::max<std::int64_t>(1, (seconds_per_day + period / 2) / period));
  daily = cycle_length(seconds_per_day, period);
  weekly = cycle_length(7 * seconds_per_day, period);
  window = std::max(7 * day, shortest_window);
  ahead = std::max(settings.periods, day);
}

int Spans::remembered() const { return std::max(window, weeks_known * weekly) + folds * ahead; }

Trace forecast_by(Method method, std::span<const double> peaks, const Spans& spans) {
  const auto window =
      latest(peaks, method == Method::weekly ? Spans::weeks_known * spans.weekly : spans.window);
  const auto idle = static_cast<int>(std::to_address(peaks.end()) - std::to_address(window.end()));
  if (method == Method::flat) {
    Trace curve(spans.ahead, flat_level(window, spans.quantile));
    return curve;
  }
  if (method == Method::level) return from_level(window, idle, spans);
  return from_cycle(window, idle, method == Method::daily ? spans.daily : spans.weekly, spans);
}

std::span<const double> latest(std::span<const double> peaks, int length) {
  while (!peaks.empty() && !known(peaks.back())) peaks = peaks.first(peaks.size() - 1);
  peaks = peaks.last(std::min<std::size_t>(peaks.size(), length));
  while (!peaks.empty() && !known(peaks.front())) peaks = peaks.subspan(1);
  return peaks;
}

double upper_quantile(std::span<double> values, double quantile) {
  // A further value is equally likely to take any of the n + 1 places among n.
  const auto places =
      static_cast<std::ptrdiff_t>((1 - quantile) * static_cast<double>(values.size() + 1) + 1e-9);
  const auto top = values.begin() + std::clamp<std::ptrdiff_t>(places, 1, std::ssize(values));
  // A small heap of the highest is several times quicker than a partition, when they are few.
  std::partial_sort(values.begin(), top, values.end(), std::greater());
  return *(top - 1);
}

}  // namespace stowage

#pragma once

#include <array>
#include <span>
#include <string_view>

#include "cluster/settings.hpp"
#include "statistics/forecast/timeline.hpp"

namespace stowage {

/// Ways to forecast a quantile of each period's peak. docs/forecasting.md describes them.
enum class Method { flat, level, daily, weekly };

inline constexpr std::array<std::string_view, 4> method_names = {"flat", "level", "daily", "weekly"};

/// The forecast settings, as the counts of periods that the methods work with.
struct Spans {
  static constexpr int folds = 7;        ///< The most forecasts that a back-test makes.
  static constexpr int weeks_known = 4;  ///< What the weekly method looks back on.

  explicit Spans(const ForecastSettings& settings);

  double quantile;
  int day;     ///< Rounded, and at least 1.
  int daily;   ///< The daily cycle's length. 0 when the periods do not divide a day into several.
  int weekly;  ///< Likewise.
  int window;  ///< What the other methods look back on.
  int ahead;   ///< What each forecast covers: the horizon, but at least a day.

  /// All the history that a forecast and its back-test can use.
  int remembered() const;
};

/// The `spans.ahead` periods that follow `peaks`, of which one at least must be known. Empty when the history
/// is too short for the method, which is never so for `flat`. Takes time linear in what it looks back on, and
/// for `level` that times the logarithm of the horizon.
Trace forecast_by(Method method, std::span<const double> peaks, const Spans& spans);

/// The last `length` periods of `peaks` that end with a known one.
std::span<const double> latest(std::span<const double> peaks, int length);

/// The least of `values` that a further one is under with probability `quantile`, or else the highest. There
/// must be one. Reorders them.
double upper_quantile(std::span<double> values, double quantile);

}  // namespace stowage

#pragma once

#include <span>
#include <string>
#include <vector>

#include "statistics/forecast/history.hpp"
#include "statistics/forecast/methods.hpp"
#include "statistics/forecast/score.hpp"

namespace stowage {

/// One replica's past, a value a period.
struct Past {
  Trace peaks;
  Trace means;
};

/// Over several witnesses, a period's peak is the quantile of theirs: with few, the busiest one's.
Past past_of(std::span<const Witness> witnesses, const Timeline& timeline, double quantile);

/// From 0 for one period to 1 for a history that is long enough to forecast from.
double sufficiency(std::span<const double> peaks, const Spans& spans);

/// The load to assume after a history that is not: the request at first, and towards the end the highest
/// peak.
double cautious_load(std::span<const double> peaks, const Spans& spans, double request);

/// The mean of the last `length` periods that end with a known one.
double recent_mean(std::span<const double> means, int length);

/// What is expected of one series by itself.
struct Outlook {
  Trace peaks;         ///< The quantile of each period's peak. Empty when there was too little history.
  double steady = 1;   ///< Recent mean usage as a share of the mean of `peaks`, at most 1.
  double highest = 0;  ///< The highest recent peak.
};

struct SeriesForecast {
  Outlook outlook;
  std::string method;  ///< The methods that weigh most, such as "flat+daily".

  /// The back-test, oldest first. Each fold ends where the next begins, and the last at the present. Each was
  /// forecast from the periods before it, by methods chosen on the folds before it.
  std::vector<Outlook> folds;
  Score score;
  Score flat_score;  ///< Of the flat method on the same periods.
};

/// Requires a sufficient history.
SeriesForecast forecast_series(const Past& past, const Spans& spans);

}  // namespace stowage

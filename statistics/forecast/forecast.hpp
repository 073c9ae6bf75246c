#pragma once

#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "cluster/usage.hpp"
#include "statistics/forecast/calibration.hpp"
#include "statistics/forecast/score.hpp"

// From measured usage to the loads that plans are made for. docs/forecasting.md describes the method.

namespace stowage {

/// How one series was forecast, and how that way of forecasting did on the series' own past.
struct SeriesReport {
  std::string name;    ///< A workload, a pod or a node.
  std::string method;  ///< Such as "flat+daily", or "cautious" after a short history.
  int pods = 0;        ///< Those that take their load from it. 0 for a node's background.
  Score score;
  Score flat_score;  ///< Of one flat quantile on the same periods.

  bool operator==(const SeriesReport&) const = default;
};

struct ResourceReport {
  std::string resource;

  /// Where the pods' loads come from. The four add up to the snapshot's pods.
  int measured = 0;
  int cautious = 0;  ///< Measured, but too briefly.
  int given = 0;     ///< The snapshot's own forecast.
  int on_requests = 0;

  int nodes = 0;  ///< Those with a background load.
  std::vector<SeriesReport> series;
  Score score;  ///< Over all the series.
  Score flat_score;
  Calibration calibration;
  double load_share = 1;  ///< The calibrated loads of all pods, as a share of the sum of their quantiles.

  bool operator==(const ResourceReport&) const = default;
};

struct ForecastReport {
  Timestamp start = 0;                    ///< Of the first period.
  std::vector<ResourceReport> resources;  ///< Empty when no series is about the cluster.
  std::vector<std::string> warnings;      ///< Safe on a terminal.

  bool operator==(const ForecastReport&) const = default;
};

enum class Estimate {
  load,      ///< Calibrated, so that a node's sum is at the quantile.
  quantile,  ///< Each series' own quantile.
  mean       ///< Each series' recent mean, in every period.
};

/// Adds a curve to `snapshot.forecast` for whatever has usage and no curve yet. A forecast that is there
/// already also fixes the number of periods. The result is the same on any number of threads, and takes time
/// linear in the size of `usage`. Throws InputError for a series whose unit cannot be right.
ForecastReport forecast_usage(Snapshot& snapshot, const Usage& usage, const Settings& settings,
                              Estimate estimate = Estimate::load);

}  // namespace stowage

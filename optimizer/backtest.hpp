#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "optimizer/optimize.hpp"
#include "statistics/forecast/forecast.hpp"
#include "statistics/forecast/replay.hpp"

namespace stowage {

/// Weights for the plan between the cheapest, which fills nodes to the quantile, and the one with most room.
inline constexpr std::string_view price_and_hot_spots = "resource=1,occupancy=1";

struct BacktestOptions {
  /// Plans see only the samples before it. The default is one horizon before the usage ends.
  std::optional<Timestamp> cut;

  /// How much of what followed is replayed, in seconds. The default is all of it.
  std::optional<std::int64_t> duration;

  /// Weights, or the names of strategies. Each picks a plan to replay.
  std::vector<std::variant<Objectives, std::string>> choices;
};

struct ReplayedPlan {
  PlanSummary plan;
  Overloads overloads;

  bool operator==(const ReplayedPlan&) const = default;
};

struct Backtest {
  Timeline replayed;  ///< Starts at the cut.
  ForecastReport forecast;
  double unmeasured_share = 0;  ///< See UsageReplay.
  bool relative_prices = false;

  ReplayedPlan nothing;
  ReplayedPlan by_mean;              ///< The cheapest plan of the same search, with mean usage for loads.
  std::vector<ReplayedPlan> chosen;  ///< For each of the choices.
};

/// Plans on the usage before a time, and replays the usage after it. A forecast that the snapshot holds is
/// left out, with a warning, as nothing shows when it was made. It searches twice, and a deadline is shared
/// between the two. Throws InputError when the cluster has no usage on either side of the cut.
Backtest backtest(Snapshot snapshot, const Usage& usage, const Settings& settings,
                  const BacktestOptions& options, const RunControl& control = {});

}  // namespace stowage

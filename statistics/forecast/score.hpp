#pragma once

#include <cstdint>

namespace stowage {

/// How forecasts of a quantile compared with what happened.
struct Score {
  std::int64_t periods = 0;
  std::int64_t covered = 0;  ///< The periods whose peak was at most the forecast.
  double total_loss = 0;     ///< Pinball loss, in the units of an Amount.

  static double loss_of(double peak, double forecast, double quantile) {
    return peak > forecast ? quantile * (peak - forecast) : (1 - quantile) * (forecast - peak);
  }

  /// Allows for rounding, so that a blend of equal forecasts covers what each of them does.
  static bool covers(double forecast, double peak) { return peak <= forecast * (1 + 1e-9); }

  void add(double peak, double forecast, double quantile) {
    *this += {1, covers(forecast, peak) ? 1 : 0, loss_of(peak, forecast, quantile)};
  }

  Score& operator+=(const Score& other) {
    periods += other.periods;
    covered += other.covered;
    total_loss += other.total_loss;
    return *this;
  }

  /// Both are NaN when there are no periods.
  double loss() const { return total_loss / static_cast<double>(periods); }
  double coverage() const { return static_cast<double>(covered) / static_cast<double>(periods); }

  bool operator==(const Score&) const = default;
};

}  // namespace stowage

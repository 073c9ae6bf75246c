#pragma once

#include <optional>
#include <vector>

namespace stowage {

struct Prediction {
  double log_odds = 0;  ///< Of failure.
  bool failed = false;
};

/// How well predictions of failure held.
struct Assessment {
  /// Rows of similar risk.
  struct Band {
    int rows = 0;
    int failures = 0;
    double expected = 0;  ///< The sum of their predicted chances of failure.
  };

  /// The chance that a failure ranks above a row that did not fail, a tie counting half.
  struct Auc {
    double value = 0;
    double low = 0;  ///< A 95% interval, by Hanley and McNeil's approximation.
    double high = 0;
    bool near_chance = false;  ///< Under 0.6, or within what random ranks give 95% of the time.
  };

  Band all;
  std::optional<Auc> auc;         ///< None unless both outcomes occur.
  double brier = 0;               ///< The mean squared error of the chances.
  double base_brier = 0;          ///< The same, had every row been given the base rate.
  std::vector<Band> calibration;  ///< From the least risk up. Equal predictions share a band.
};

/// `base_rate` is the share of failures that was known beforehand. Requires a prediction.
Assessment assess_predictions(std::vector<Prediction> predictions, double base_rate);

}  // namespace stowage

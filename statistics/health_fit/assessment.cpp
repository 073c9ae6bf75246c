#include "statistics/health_fit/assessment.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace stowage {
namespace {

/// Where the bands end, as shares of the rows. Failures are rare, so most of them are in the last few
/// percent.
constexpr std::array band_ends = {0.25, 0.5, 0.75, 0.9, 0.99, 1.0};

Assessment::Auc auc_of(double pairs_in_order, double failures, double others) {
  constexpr double z = 1.96;
  const double pairs = failures * others;
  const double auc = pairs_in_order / pairs;
  const double variance = (auc * (1 - auc) + (failures - 1) * (auc / (2 - auc) - auc * auc) +
                           (others - 1) * (2 * auc * auc / (1 + auc) - auc * auc)) /
                          pairs;
  const double margin = z * std::sqrt(std::max(variance, 0.0));
  const double reach_of_chance = z * std::sqrt((failures + others + 1) / (12 * pairs));
  return {auc, std::max(auc - margin, 0.0), std::min(auc + margin, 1.0),
          auc < 0.5 + std::max(0.1, reach_of_chance)};
}

void add(Assessment::Band& band, const Assessment::Band& more) {
  band.rows += more.rows;
  band.failures += more.failures;
  band.expected += more.expected;
}

double squared_error(const Assessment::Band& band, double chance) {
  return band.failures * (1 - chance) * (1 - chance) + (band.rows - band.failures) * chance * chance;
}

}  // namespace

Assessment assess_predictions(std::vector<Prediction> predictions, double base_rate) {
  std::ranges::sort(predictions, {}, &Prediction::log_odds);
  const auto rows = static_cast<double>(predictions.size());
  Assessment result;
  Assessment::Band& all = result.all;
  double pairs_in_order = 0;
  double band_end = 0;
  for (auto at = predictions.begin(); at != predictions.end();) {
    const double log_odds = at->log_odds;
    const double chance = 1 / (1 + std::exp(-log_odds));
    Assessment::Band tied;
    for (; at != predictions.end() && at->log_odds == log_odds; ++at)
      add(tied, {1, at->failed ? 1 : 0, chance});
    pairs_in_order += tied.failures * (all.rows - all.failures + (tied.rows - tied.failures) / 2.0);
    result.brier += squared_error(tied, chance) / rows;
    if (all.rows / rows >= band_end) {
      band_end = *std::ranges::upper_bound(band_ends, all.rows / rows);
      result.calibration.emplace_back();
    }
    add(result.calibration.back(), tied);
    add(all, tied);
  }
  result.base_brier = squared_error(all, base_rate) / rows;
  if (all.failures > 0 && all.failures < all.rows)
    result.auc = auc_of(pairs_in_order, all.failures, all.rows - all.failures);
  return result;
}

}  // namespace stowage

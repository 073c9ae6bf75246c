#pragma once

#include <memory>
#include <span>
#include <vector>

#include "surrogate/accuracy.hpp"

namespace stowage {

/// A Gaussian process that predicts one value over the unit box. It is immutable, cheap to copy, and a pure
/// function of its data.
class Regressor {
 public:
  /// Squares of anything larger could overflow.
  static constexpr double largest_value = 1e150;

  /// Predicts zero everywhere.
  Regressor() = default;

  /// Fits a value for each of n points of d variables, at a cost of n^3. Points may repeat, and values may be
  /// noisy or all equal. Throws std::invalid_argument if sizes differ or a number is not finite
  /// or beyond `largest_value`.
  Regressor(std::span<const std::vector<double>> points, std::span<const double> values);

  /// The value expected at x, and its gradient unless that is empty. Costs n d.
  double predict(std::span<const double> x, std::span<double> gradient = {}) const;

  /// The standard deviation of that prediction, noise aside: small near the data and large far from it. Costs
  /// n^2.
  double deviation(std::span<const double> x) const;

  /// Whether the values differed by more than rounding. If not, the prediction is a constant.
  bool varies() const { return fit_ != nullptr; }

  /// Leave-one-out: each value against its prediction from all the others, under the same kernel. It is free,
  /// but flatters a fit to few points, since all of them chose the kernel.
  const Accuracy& accuracy() const { return accuracy_; }

  /// The median size of those misses, which a long tail does not inflate as it does the RMSE.
  double typical_error() const { return typical_error_; }

 private:
  struct Fit;

  std::shared_ptr<const Fit> fit_;
  double constant_ = 0;
  Accuracy accuracy_;
  double typical_error_ = 0;
};

/// Predicts each fifth of the data from a whole new fit to the rest, in which it had no say. Costs about
/// three fits.
Accuracy cross_validate(std::span<const std::vector<double>> points, std::span<const double> values);

}  // namespace stowage

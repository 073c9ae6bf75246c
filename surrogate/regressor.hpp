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
  /// Predicts zero everywhere.
  Regressor() = default;

  /// Fits a value for each of n points of d variables, at a cost of n^3. Points may repeat, and values may be
  /// noisy or all equal. Throws std::invalid_argument if sizes differ or a number is not finite.
  Regressor(std::span<const std::vector<double>> points, std::span<const double> values);

  /// The value expected at x, and its gradient unless that is empty. Costs n d.
  double predict(std::span<const double> x, std::span<double> gradient = {}) const;

  /// Whether the values differed by more than rounding. If not, the prediction is a constant.
  bool varies() const { return fit_ != nullptr; }

  /// Leave-one-out: each value against its prediction from all the others, under the same kernel.
  const Accuracy& accuracy() const { return accuracy_; }

 private:
  struct Fit;

  std::shared_ptr<const Fit> fit_;
  double constant_ = 0;
  Accuracy accuracy_;
};

}  // namespace stowage

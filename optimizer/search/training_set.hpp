#pragma once

#include <span>
#include <vector>

#include "optimizer/search/proposal.hpp"

namespace stowage::surrogate_search {

/// Samples, checked and laid out for the regressors.
struct TrainingSet {
  /// Throws std::invalid_argument for unequal sizes or a point outside the unit box.
  explicit TrainingSet(std::span<const Sample> samples);

  std::vector<Point> points;                ///< Of every sample.
  std::vector<double> failed;               ///< For each of those, 0 if it is usable and else 1.
  std::vector<Point> usable;                ///< The points of the usable samples.
  std::vector<std::vector<double>> values;  ///< For each objective, its value at each of those.
};

}  // namespace stowage::surrogate_search

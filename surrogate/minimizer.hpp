#pragma once

#include <functional>
#include <span>
#include <vector>

namespace stowage {

/// A smooth problem over a box, for NLopt.
struct SmoothProblem {
  /// Returns the value at x and fills the gradient, unless that is empty.
  using Function = std::function<double(std::span<const double> x, std::span<double> gradient)>;

  Function cost;
  std::vector<Function> constraints;  ///< Each must end at or under zero.
  std::vector<double> lower;
  std::vector<double> upper;
};

/// Descends from `start` for about `evaluations` of the cost at most: by L-BFGS, or by SLSQP if there are
/// constraints. Returns a point in the box, the best found. A descent that gets stuck is not an error.
std::vector<double> minimize(const SmoothProblem& problem, std::vector<double> start, int evaluations);

}  // namespace stowage

#pragma once

#include <span>
#include <vector>

namespace stowage::regression {

/// An increasing map from an objective's values to about [0, 1], under which they are easier to fit.
class Warp {
 public:
  /// The maps worth trying on values that are not all equal: the straight one first, then one for each tail
  /// that is long, which draws that tail in logarithmically.
  static std::vector<Warp> candidates(std::span<const double> values);

  double apply(double value) const;
  /// Defined everywhere: beyond the values seen it goes on straight, and so never explodes.
  double invert(double warped) const;
  /// The derivative of `invert`.
  double stretch(double warped) const;

 private:
  Warp(double origin, double span, double knee);

  double origin_;  ///< The end of the values that is opposite the tail.
  double span_;    ///< From there to the other end. Negative for a lower tail.
  double knee_;    ///< The share of the span at which the logarithm sets in, or 0 for the straight map.
  double length_;  ///< The span's length after the logarithm.
};

}  // namespace stowage::regression

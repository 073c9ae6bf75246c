#pragma once

#include <span>

namespace stowage {

/// How well predictions match values that were held out from them.
struct Accuracy {
  double correlation = 0;  ///< Pearson's R, or 0 when either side is constant.
  double rmse = 0;         ///< Root mean square error, in the values' units.
};

/// Compares two series of one length. Empty series give zeros.
Accuracy accuracy_of(std::span<const double> predicted, std::span<const double> actual);

}  // namespace stowage

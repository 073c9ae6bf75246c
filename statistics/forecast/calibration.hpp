#pragma once

#include <cstdint>

namespace stowage {

/// How one resource's quantiles were turned into loads that add up. docs/forecasting.md has the method.
struct Calibration {
  /// 0 treats the pods' peaks as independent, 1 adds up their quantiles, and 2 adds up their highest peaks.
  double coincidence = 1;

  std::int64_t node_periods = 0;  ///< Of the worst trial packing. 0 when history was too short to measure.
  double coverage = 0;            ///< The share of them in which usage stayed within the sum of loads.
  double plain_coverage = 0;      ///< The same at a coincidence of 1.

  bool operator==(const Calibration&) const = default;
};

}  // namespace stowage

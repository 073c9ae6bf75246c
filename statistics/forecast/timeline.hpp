#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "cluster/usage.hpp"

namespace stowage {

/// A value for each step of a Timeline, with `unknown` where nothing was measured.
using Trace = std::vector<double>;

inline constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

inline bool known(double value) { return !std::isnan(value); }

/// The higher of two values, either of which may be unknown.
inline double higher(double a, double b) { return a >= b || !known(b) ? a : b; }

/// Periods of equal length, each cut into equal slots.
struct Timeline {
  Timestamp start = 0;
  std::int64_t period = 3600;  ///< In seconds.
  int periods = 0;
  int slots = 1;  ///< In each period.

  Timestamp end() const { return start + period * periods; }
  int size() const { return periods * slots; }
  int slot_of(Timestamp time) const { return static_cast<int>((time - start) * slots / period); }

  /// The same periods with a slot for each sample taken `step` seconds apart, but no more than `most` slots.
  Timeline sliced(std::int64_t step, int most) const;

  /// Its last `count` periods.
  Timeline last(int count) const { return {end() - period * count, period, count, slots}; }
};

/// Raises each slot of `trace` to the series' highest sample in it, times `scale`. A slot without a sample
/// takes the one before it, if that is less than a period old.
void trace_series(const Series& series, double scale, const Timeline& timeline, Trace& trace);

}  // namespace stowage

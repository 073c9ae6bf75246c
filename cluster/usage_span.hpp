#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "cluster/usage.hpp"

namespace stowage {

inline constexpr std::int64_t seconds_per_day = 86'400;

/// The times of the first and the last sample.
struct UsageSpan {
  Timestamp first = 0;
  Timestamp last = 0;
  std::int64_t step = 0;  ///< The typical time between samples. 0 when no series has two.
};

/// None when there is no series.
std::optional<UsageSpan> span_of(const Usage& usage);

/// The samples at `from` or later, and before `until`.
std::span<const UsageSample> samples_between(const Series& series, Timestamp from, Timestamp until);

/// What was known before `cut`.
Usage usage_before(const Usage& usage, Timestamp cut);

}  // namespace stowage

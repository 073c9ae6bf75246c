#pragma once

#include <optional>
#include <string_view>

#include "cluster/pod.hpp"

namespace stowage {

/// A time as people and programs write it. One without a zone is in UTC.
struct WrittenTime {
  /// The two differ only for a date such as 05/08/2013. Each is unset when the text cannot be read that way.
  std::optional<Timestamp> day_first;
  std::optional<Timestamp> month_first;

  /// Takes seconds, or thousandths or finer, since 1970, and a date in figures or with an English month's
  /// name, perhaps with a weekday, a time of day, AM or PM, and an offset.
  static WrittenTime parse(std::string_view text);
};

/// From 1973 to 2099. That tells the units of a count since 1970 apart, and such a count from other numbers.
bool is_plausible_time(Timestamp time);

/// Reads seconds, milliseconds, microseconds or nanoseconds since 1970, whichever is plausible.
std::optional<Timestamp> time_from_epoch(double count);

}  // namespace stowage

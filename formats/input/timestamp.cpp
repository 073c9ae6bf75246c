#include "formats/input/timestamp.hpp"

#include <algorithm>
#include <chrono>

namespace stowage {
namespace {

/// In `shape`, 0 stands for any digit and T for what may part a date from a time.
/// A pod has a dozen times, and unrolled on a known shape this is a few comparisons.
[[gnu::always_inline]] inline bool starts_like(std::string_view text, std::string_view shape) {
  if (text.size() < shape.size()) return false;
#pragma GCC unroll 19
  for (std::size_t at = 0; at < shape.size(); ++at) {
    const char given = text[at];
    const bool fits = shape[at] == '0'
                          ? given >= '0' && given <= '9'
                          : given == shape[at] || (shape[at] == 'T' && (given == 't' || given == ' '));
    if (!fits) return false;
  }
  return true;
}

int two_digits(std::string_view text, std::size_t at) { return (text[at] - '0') * 10 + (text[at + 1] - '0'); }

std::optional<int> seconds_east(std::string_view zone) {
  if (zone == "Z" || zone == "z") return 0;
  if (!zone.starts_with('+') && !zone.starts_with('-')) return std::nullopt;
  const std::string_view shape = zone.size() == 5 ? "0000" : "00:00";
  if (zone.size() != shape.size() + 1 || !starts_like(zone.substr(1), shape)) return std::nullopt;
  const int hours = two_digits(zone, 1);
  const int minutes = two_digits(zone, zone.size() - 2);
  if (hours > 23 || minutes > 59) return std::nullopt;
  return (zone[0] == '-' ? -60 : 60) * (hours * 60 + minutes);
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  constexpr std::string_view shape = "0000-00-00T00:00:00";
  if (!starts_like(text, shape)) return std::nullopt;
  const std::chrono::year_month_day date(std::chrono::year(two_digits(text, 0) * 100 + two_digits(text, 2)),
                                         std::chrono::month(two_digits(text, 5)),
                                         std::chrono::day(two_digits(text, 8)));
  const int hour = two_digits(text, 11);
  const int minute = two_digits(text, 14);
  const int second = two_digits(text, 17);

  std::string_view zone = text.substr(shape.size());
  if (starts_like(zone, ".0"))
    zone.remove_prefix(std::min(zone.size(), zone.find_first_not_of("0123456789", 1)));
  const auto offset = seconds_east(zone);
  if (!date.ok() || hour > 23 || minute > 59 || second > 60 || !offset) return std::nullopt;
  const Timestamp days = std::chrono::sys_days(date).time_since_epoch().count();
  return days * 86400 + hour * 3600 + minute * 60 + second - *offset;
}

}  // namespace stowage

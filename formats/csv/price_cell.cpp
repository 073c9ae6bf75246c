#include "formats/csv/price_cell.hpp"

#include <array>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace stowage {
namespace {

struct BillingPeriod {
  std::array<std::string_view, 4> names;
  double hours;
};

constexpr auto billing_periods =
    std::to_array<BillingPeriod>({{{"secondly", "second", "sec", "s"}, 1.0 / 3600},
                                  {{"minutely", "minute", "min"}, 1.0 / 60},
                                  {{"hourly", "hour", "hr", "h"}, 1},
                                  {{"daily", "day", "d"}, 24},
                                  {{"weekly", "week", "wk"}, 168},
                                  {{"monthly", "month", "mo"}, PriceCell::hours_a_month},
                                  {{"annually", "yearly", "year", "yr"}, 8760}});

/// Each code with its sign, if it has one.
constexpr auto currency_signs =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"USD", "$"},
                                                                  {"US$", "$"},
                                                                  {"EUR", "\u20ac"},
                                                                  {"GBP", "\u00a3"},
                                                                  {"JPY", "\u00a5"},
                                                                  {"INR", "\u20b9"},
                                                                  {"CHF", "CHF"}});

/// Takes "hourly", "/hr" or "per hour" off the end.
double take_billing_period(std::string_view& cell) {
  const std::size_t start = lower_case(cell).find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1;
  const std::string word = lower_case(cell.substr(start));
  std::string_view rest = trimmed(cell.substr(0, start));
  if (rest.ends_with('/')) {
    rest.remove_suffix(1);
  } else if (lower_case(rest).ends_with("per")) {
    rest.remove_suffix(3);
  } else if (!word.ends_with("ly")) {
    return 1;
  }
  for (const auto& [names, hours] : billing_periods) {
    if (word.empty() || !among(word, names)) continue;
    cell = trimmed(rest);
    return hours;
  }
  return 1;
}

bool take_from_either_end(std::string_view& cell, std::string_view mark) {
  if (!cell.starts_with(mark) && !cell.ends_with(mark)) return false;
  cell = trimmed(cell.substr(cell.starts_with(mark) ? mark.size() : 0, cell.size() - mark.size()));
  return true;
}

}  // namespace

PriceCell PriceCell::parse(std::string_view cell) {
  const double hours = take_billing_period(cell);
  for (const auto& [code, sign] : currency_signs) {
    const bool has_code = take_from_either_end(cell, code);
    if (take_from_either_end(cell, sign) || has_code) return {cell, sign, hours};
  }
  return {cell, {}, hours};
}

}  // namespace stowage

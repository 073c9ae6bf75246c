#pragma once

#include <string_view>

namespace stowage {

/// A price as vendors and their exports write it, such as "$0.192 hourly" or "140 EUR/month", taken apart.
struct PriceCell {
  /// The clouds' calculators take a month for a twelfth of 365 days.
  static constexpr double hours_a_month = 730;

  std::string_view amount;    ///< What is left of the cell, which should be a number.
  std::string_view currency;  ///< Empty when it names none. Outlives the cell.
  double hours = 1;           ///< The time that the amount pays for.

  static PriceCell parse(std::string_view cell);
};

}  // namespace stowage

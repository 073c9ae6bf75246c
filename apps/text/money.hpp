#pragma once

#include <string>
#include <string_view>

#include "apps/text/json.hpp"
#include "cluster/choice.hpp"

namespace stowage {

/// Words prices, which are per hour everywhere else. Real ones are shown for a month, and with no currency,
/// since the input need not name one. Relative ones are shown as they are.
class Money {
 public:
  static constexpr double hours_a_month = 730;

  explicit Money(bool relative_prices) : relative_(relative_prices) {}

  bool is_real() const { return !relative_; }

  /// The number that a person sees.
  double shown(double hourly) const { return relative_ ? hourly : hourly * hours_a_month; }

  /// "9,680". The cells of a column share the decimals of its `largest`.
  std::string cell(double hourly, double largest) const;

  /// "9,680 a month", or for a relative price the bare figure.
  std::string words(double hourly) const;

  /// The title of a column of prices.
  std::string heading() const { return relative_ ? "price" : "monthly"; }

  /// What follows "The price is".
  std::string_view unit() const;

  /// Null for a relative price.
  Json monthly(double hourly) const { return relative_ ? Json() : Json(shown(hourly)); }

  /// "occupancy=today" or "resource=4000/month", as --limit takes it.
  std::string limit(Objective objective, ChoiceLimit given) const;

 private:
  bool relative_;
};

/// A sum of money: "12,400", "70.08" or "0.0042".
std::string sum_of_money(double amount);

}  // namespace stowage

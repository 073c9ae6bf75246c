#include "apps/text/money.hpp"

#include <cmath>

#include <fmt/format.h>

#include "apps/text/wording.hpp"
#include "formats/config/choice_binding.hpp"

namespace stowage {
namespace {

std::string money_beside(double amount, double largest) {
  if (!std::isfinite(amount) || (largest != 0 && std::abs(largest) < 0.1)) return figure(amount, largest);
  if (std::abs(largest) < 100) return fmt::format("{:.2f}", std::round(100 * amount) / 100 + 0.0);
  std::string digits = fmt::format("{:.0f}", std::abs(amount));
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return amount < -0.5 ? "-" + digits : digits;
}

}  // namespace

std::string sum_of_money(double amount) { return money_beside(amount, amount); }

std::string Money::cell(double hourly, double largest) const {
  return relative_ ? figure(hourly, largest) : money_beside(shown(hourly), shown(largest));
}

std::string Money::words(double hourly) const {
  return relative_ ? figure(hourly) : sum_of_money(shown(hourly)) + " a month";
}

std::string_view Money::unit() const {
  return relative_ ? "in relative units, as no node has a price" : "for a month of 730 hours";
}

std::string Money::limit(Objective objective, ChoiceLimit given) const {
  const bool is_money =
      is_real() && objective == Objective::resource && given.amount != 0 &&
      (given.kind == ChoiceLimit::Kind::outright || given.kind == ChoiceLimit::Kind::from_today);
  if (is_money) given.amount = std::round(1e4 * shown(given.amount)) / 1e4;
  return fmt::format("{}={}{}", name_of(objective), limit_text(given), is_money ? "/month" : "");
}

}  // namespace stowage

#include "formats/csv/decimal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "base/text.hpp"

namespace stowage {
namespace {

constexpr int max_exponent = 100'000;

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

/// Returns whether it is a minus.
bool take_sign(std::string_view& text) {
  return !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
}

/// Appends a run of digits to `number`, and returns its length.
int take_digits(std::string_view& text, Decimal& number, bool fraction) {
  int count = 0;
  for (; starts_with_digit(text); text.remove_prefix(1), ++count) {
    const bool room = number.digits < 1'000'000'000'000'000'000;
    if (room) number.digits = number.digits * 10 + (text[0] - '0');
    if (room == fraction) number.exponent += fraction ? -1 : 1;
  }
  return count;
}

bool take_group_separator(std::string_view& text, char mark) {
  if (text.size() < 2 || text[0] == mark) return false;
  constexpr std::array<std::string_view, 8> separators = {",", ".",      " ",      "'",
                                                          "_", "\u00a0", "\u202f", "\u2019"};
  return std::ranges::any_of(separators, [&](std::string_view separator) {
    return text.starts_with(separator) && starts_with_digit(text.substr(separator.size())) &&
           take(text, separator);
  });
}

/// An "E" that no digit follows is left, as it starts a unit.
int take_exponent(std::string_view& text) {
  std::string_view rest = text;
  if (!take(rest, "e") && !take(rest, "E")) return 0;
  const bool negative = take_sign(rest);
  if (!starts_with_digit(rest)) return 0;
  int exponent = 0;
  for (; starts_with_digit(rest); rest.remove_prefix(1)) {
    exponent = std::min(max_exponent, exponent * 10 + (rest[0] - '0'));
  }
  text = rest;
  return negative ? -exponent : exponent;
}

}  // namespace

std::optional<double> Decimal::value() const {
  double result = 0;
  if (digits <= static_cast<std::uint64_t>(max_amount) && exponent <= 0 && exponent >= -22) {
    // Both operands are exact, so the quotient is correctly rounded.
    double divisor = 1;
    for (int i = exponent; i < 0; ++i) divisor *= 10;
    result = static_cast<double>(digits) / divisor;
  } else {
    const std::string text = std::to_string(digits) + 'e' + std::to_string(exponent);
    const bool in_range = std::from_chars(text.data(), text.data() + text.size(), result).ec == std::errc{};
    if (!in_range && exponent > 0) return std::nullopt;
  }
  return negative ? -result : result;
}

std::optional<Amount> Decimal::scaled(std::uint64_t factor, int shift, Round round) const {
  constexpr auto limit = static_cast<__uint128_t>(max_amount);
  __uint128_t product = static_cast<__uint128_t>(digits) * factor;
  if (product == 0) return 0;
  int power = exponent + shift;
  if (power < -38) return round == Round::up ? 1 : 0;
  for (; power > 0 && product <= limit; --power) product *= 10;
  if (power < 0) {
    __uint128_t divisor = 1;
    for (; power < 0; ++power) divisor *= 10;
    const __uint128_t over = product % divisor;
    const bool whole = over == 0 || std::min(over, divisor - over) <= product / 1'000'000'000'000'000;
    const bool up = whole ? over > divisor / 2 : round == Round::up;
    product = product / divisor + (up ? 1 : 0);
  }
  if (product > limit) return std::nullopt;
  return static_cast<Amount>(product);
}

std::optional<Measure> parse_measure(std::string_view text, char mark) {
  if (text.size() > max_exponent) return std::nullopt;
  Measure measure;
  Decimal& number = measure.number;
  number.negative = take_sign(text);
  const bool leading_zero = text.starts_with('0');
  const int whole_digits = take_digits(text, number, false);
  while (take_group_separator(text, mark)) {
    if (leading_zero || whole_digits == 0 || whole_digits > 3) return std::nullopt;
    if (take_digits(text, number, false) != 3) return std::nullopt;
  }
  measure.has_mark = take(text, {&mark, 1});
  if (whole_digits + take_digits(text, number, true) == 0) return std::nullopt;
  number.exponent += take_exponent(text);
  number.negative = number.negative && number.digits != 0;
  measure.unit = trimmed(text);
  if (starts_with_digit(measure.unit) || text.starts_with('.') || text.starts_with(',')) return std::nullopt;
  return measure;
}

}  // namespace stowage

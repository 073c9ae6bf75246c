#include "formats/input/quantity.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

namespace stowage {
namespace {

constexpr std::string_view malformed = "is not a quantity such as 2, 500m, 1.5Gi or 129e6";
constexpr std::string_view too_large = "is too large";
constexpr std::size_t longest_text = 128;
constexpr std::int64_t billion = 1'000'000'000;

/// Kubernetes' own cap of 2^63 units. It leaves room for ten billion additions.
constexpr __int128_t most_billionths = (__int128_t{1} << 63) * billion;

struct Suffix {
  std::string_view text;
  int power_of_ten = 0;
  int power_of_two = 0;
};

constexpr std::array<Suffix, 16> suffixes = {{{"", 0, 0},
                                              {"m", -3, 0},
                                              {"Mi", 0, 20},
                                              {"Gi", 0, 30},
                                              {"Ki", 0, 10},
                                              {"Ti", 0, 40},
                                              {"Pi", 0, 50},
                                              {"Ei", 0, 60},
                                              {"n", -9, 0},
                                              {"u", -6, 0},
                                              {"k", 3, 0},
                                              {"M", 6, 0},
                                              {"G", 9, 0},
                                              {"T", 12, 0},
                                              {"P", 15, 0},
                                              {"E", 18, 0}}};

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// Takes a sign if there is one, and says whether it was a minus.
bool take_minus(std::string_view& text) {
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

/// An `E` with no digits after it is the suffix for 10^18, and is left in `text`.
int take_exponent(std::string_view& text) {
  if (!text.starts_with('e') && !text.starts_with('E')) return 0;
  std::string_view rest = text.substr(1);
  const bool minus = take_minus(rest);
  const std::string_view digits = take_digits(rest);
  if (digits.empty()) return 0;
  text = rest;
  int exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), 1000);
  return minus ? -exponent : exponent;
}

/// Long multiplication, because 128 bits do not hold every number of digits times 2^60.
void multiply(std::string& digits, std::uint64_t factor) {
  std::uint64_t carry = 0;
  for (std::size_t i = digits.size(); i-- > 0;) {
    carry += (digits[i] - '0') * factor;
    digits[i] = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  if (carry != 0) digits.insert(0, std::to_string(carry));
}

/// `digits` times ten to the `exponent`, rounded up.
std::optional<__int128_t> scaled(std::string_view digits, int exponent) {
  const int count = static_cast<int>(digits.size());
  const int whole = std::max(0, count + exponent);
  __int128_t value = 0;
  for (int i = 0; i < whole; ++i) {
    value = value * 10 + (i < count ? digits[i] - '0' : 0);
    if (value > most_billionths) return std::nullopt;
  }
  return value + (digits.find_first_not_of('0', whole) == std::string_view::npos ? 0 : 1);
}

}  // namespace

Quantity::Parsed Quantity::parse(std::string_view text) {
  if (text.size() > longest_text) return {{}, malformed};
  const bool minus = take_minus(text);
  std::string digits(take_digits(text));
  int exponent = 9;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    const std::string_view fraction = take_digits(text);
    digits += fraction;
    exponent -= static_cast<int>(fraction.size());
  }
  exponent += take_exponent(text);
  const auto* suffix = std::ranges::find(suffixes, text, &Suffix::text);
  if (digits.empty() || suffix == suffixes.end()) return {{}, malformed};

  multiply(digits, std::uint64_t{1} << suffix->power_of_two);
  const auto billionths = scaled(digits, exponent + suffix->power_of_ten);
  if (minus && billionths != 0) return {{}, "is negative"};
  if (!billionths) return {{}, too_large};
  Parsed parsed;
  parsed.value.billionths_ = *billionths;
  return parsed;
}

std::optional<Amount> Quantity::amount(std::string_view resource, Rounding rounding) const {
  const bool bytes = counted_in_bytes(resource);
  const bool whole = bytes || (rounding == Rounding::kubernetes && resource != "cpu");
  const std::int64_t step = whole ? billion : billion / 1000;
  const __int128_t result = (billionths_ + step - 1) / step * (whole && !bytes ? 1000 : 1);
  if (result > max_amount) return std::nullopt;
  return static_cast<Amount>(result);
}

Amount parse_amount(std::string_view text, std::string_view resource, Rounding rounding,
                    const Location& where) {
  const auto [quantity, problem] = Quantity::parse(text);
  if (!problem.empty()) throw InputError(where, text, problem);
  const auto amount = quantity.amount(resource, rounding);
  if (!amount) throw InputError(where, text, too_large);
  return *amount;
}

}  // namespace stowage

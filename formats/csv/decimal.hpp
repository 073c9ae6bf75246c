#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cluster/resources.hpp"

namespace stowage {

enum class Round { down, up };

/// digits × 10^exponent, exact to 19 significant digits.
struct Decimal {
  std::uint64_t digits = 0;
  int exponent = 0;
  bool negative = false;

  /// The nearest double. None when it is too large for one.
  std::optional<double> value() const;

  /// The magnitude × `factor` × 10^`shift` as a whole number, or none above `max_amount`. What is whole to 15
  /// digits counts as whole, so that a program's 0.30000000000000004 does not round up.
  std::optional<Amount> scaled(std::uint64_t factor, int shift, Round round) const;

  bool operator==(const Decimal&) const = default;
};

/// A number as people write it, and the text after it.
struct Measure {
  Decimal number;
  std::string_view unit;
  bool has_mark = false;  ///< It was written with a decimal mark.
};

/// Reads "1.5", "-2e3", "1,234.5" or "16 GiB", where `mark` is the decimal point or comma. The other of the
/// two, a space or an apostrophe may part groups of three digits. The unit points into `text`.
std::optional<Measure> parse_measure(std::string_view text, char mark);

}  // namespace stowage

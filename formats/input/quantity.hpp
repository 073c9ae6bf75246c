#pragma once

#include <compare>
#include <optional>
#include <string_view>

#include "cluster/input_error.hpp"
#include "cluster/resources.hpp"

namespace stowage {

/// How a quantity becomes an Amount. Both round up, and what is counted in bytes is always whole bytes.
enum class Rounding {
  kubernetes,  ///< Cpu to millicores and the rest to whole units: half a GPU is 1000.
  thousandths  ///< Half a GPU is 500.
};

/// A Kubernetes quantity: a number (`1.5`, `.5`, `129e6`) and at most one suffix (`n u m k M G T P E`, `Ki`
/// to `Ei`). It is never negative, and is exact to a billionth of a unit, as in Kubernetes. So sum quantities
/// first, and round once.
class Quantity {
 public:
  struct Parsed;

  /// Never throws. Spaces around the text are not allowed.
  static Parsed parse(std::string_view text);

  /// None when the result would pass `max_amount`.
  std::optional<Amount> amount(std::string_view resource, Rounding rounding) const;

  Quantity& operator+=(const Quantity& other) {
    billionths_ += other.billionths_;
    return *this;
  }
  auto operator<=>(const Quantity&) const = default;

 private:
  __int128_t billionths_ = 0;
};

struct Quantity::Parsed {
  Quantity value;
  std::string_view problem;  ///< Empty on success. Otherwise for InputError, such as "is negative".
};

/// One quantity as an Amount of `resource`. Throws InputError if it is malformed, negative or too large.
Amount parse_amount(std::string_view text, std::string_view resource, Rounding rounding,
                    const Location& where);

}  // namespace stowage

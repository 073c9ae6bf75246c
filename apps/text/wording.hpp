#pragma once

#include <cstdint>
#include <string>

// Numbers and times as people read them.

namespace stowage {

/// About four significant digits, with no exponent. Those of a column share the decimals of its `largest`.
std::string figure(double value, double largest);
std::string figure(double value);

/// 0.125 is "12.5%".
std::string percent(double share, int decimals = 1);

/// "45s", "12m", "3h20m" or "9d4h", as kubectl gives ages.
std::string age(std::int64_t seconds);

/// "12 minutes", "3.5 hours" or "9 days", for an estimate.
std::string rough_time(double hours);

}  // namespace stowage

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Numbers, times and commands as people read them.

namespace stowage {

/// About four significant digits, with no exponent. Those of a column share the decimals of its `largest`.
std::string figure(double value, double largest);
std::string figure(double value);

/// 0.125 is "12.5%".
std::string percent(double share, int decimals = 1);

/// "45s", "12m", "3h20m" or "9d4h", as kubectl gives ages.
std::string age(std::int64_t seconds);

/// A line that a shell reads back as these words.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace stowage

#include "apps/text/wording.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {
namespace {

std::string fixed(double value, int decimals) {
  const bool rounds_to_zero = std::abs(value) * std::pow(10.0, decimals) < 0.5;
  return fmt::format("{:.{}f}", rounds_to_zero ? 0.0 : value, decimals);
}

}  // namespace

std::string figure(double value, double largest) {
  if (largest == 0) return fixed(value, 0);
  const double leading = std::floor(std::log10(std::abs(largest)));
  return fixed(value, std::isfinite(leading) ? std::clamp(3 - static_cast<int>(leading), 0, 6) : 0);
}

std::string figure(double value) {
  std::string text = figure(value, value);
  if (text.find('.') == std::string::npos) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string percent(double share, int decimals) { return fixed(100 * share, decimals) + "%"; }

std::string age(std::int64_t seconds) {
  const std::int64_t minutes = seconds / 60;
  const std::int64_t hours = minutes / 60;
  if (minutes < 2) return fmt::format("{}s", seconds);
  if (hours < 2) return fmt::format("{}m", minutes);
  return hours < 48 ? fmt::format("{}h{}m", hours, minutes % 60)
                    : fmt::format("{}d{}h", hours / 24, hours % 24);
}

std::string rough_time(double hours) {
  if (hours < 1.5) return counted(std::max(std::llround(60 * hours), 1LL), "minute");
  return hours < 48 ? figure(std::round(10 * hours) / 10) + " hours" : fixed(hours / 24, 0) + " days";
}

}  // namespace stowage

#include "apps/text/wording.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "cluster/phrases.hpp"

namespace stowage {
namespace {

std::string fixed(double value, int decimals) {
  const bool rounds_to_zero = std::abs(value) * std::pow(10.0, decimals) < 0.5;
  return fmt::format("{:.{}f}", rounds_to_zero ? 0.0 : value, decimals);
}

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=.,/:@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  // Only $'...' reads the escapes that make control characters printable.
  const bool escapes = printable(word) != word;
  std::string quoted = escapes ? "$'" : "'";
  for (const char c : word) {
    if (escapes && (c == '\'' || c == '\\')) quoted += '\\';
    if (!escapes && c == '\'') quoted += "'\\'";
    quoted += c;
  }
  return printable(quoted + "'");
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

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

}  // namespace stowage

#include "formats/csv/field.hpp"

#include <array>

#include "base/text.hpp"

namespace stowage {
namespace {

/// Text that starts with apostrophes of its own is guarded too, or the guard could not be told from them.
bool needs_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::string csv_field(std::string_view text) {
  text = trimmed(text);
  std::string field = needs_guard(text) ? "'" : "";
  if (text.find_first_of(",;|\t\"\r\n") == std::string_view::npos && !text.starts_with('#'))
    return field += text;
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return '"' + field + '"';
}

std::string_view unguarded(std::string_view field) {
  if (field.starts_with('\'') && needs_guard(field)) return field.substr(1);
  if (field.starts_with("=\"") && field.find('"', 2) == field.size() - 1)
    return field.substr(2, field.size() - 3);
  return field;
}

std::optional<bool> parse_boolean(std::string_view text) {
  constexpr auto spellings =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"true", "false"},
                                                                    {"yes", "no"},
                                                                    {"y", "n"},
                                                                    {"t", "f"},
                                                                    {"on", "off"},
                                                                    {"1", "0"},
                                                                    {"1.0", "0.0"},
                                                                    {"wahr", "falsch"},
                                                                    {"vrai", "faux"},
                                                                    {"verdadero", "falso"}});
  const std::string word = lower_case(trimmed(text));
  for (const auto& [yes, no] : spellings) {
    if (word == yes || word == no) return word == yes;
  }
  return std::nullopt;
}

}  // namespace stowage

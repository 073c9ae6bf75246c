#include "formats/csv/field.hpp"

#include <algorithm>
#include <array>

namespace stowage {
namespace {

constexpr std::array<std::string_view, 4> wide_spaces = {"\u00a0", "\u202f", "\u200b", "\ufeff"};

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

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

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) break;
    before = text.size();
    for (const std::string_view space : wide_spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return result;
}

std::string folded(std::string_view text) {
  std::string result = lower_case(text);
  for (const std::string_view space : wide_spaces) {
    for (auto at = result.find(space); at != std::string::npos; at = result.find(space, at)) {
      result.replace(at, space.size(), space.size(), ' ');
    }
  }
  std::erase_if(result, [](char c) { return is_ascii(c) && (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return result;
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

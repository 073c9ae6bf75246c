#include "apps/text/markdown.hpp"

#include <cctype>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"

namespace stowage {
namespace {

bool is_inert(std::string_view word) {
  if (word == ">") return true;
  if (word.ends_with(':')) word.remove_suffix(1);
  const auto is_letter = [&](std::size_t at) {
    return at < word.size() && std::isalnum(static_cast<unsigned char>(word[at])) != 0;
  };
  for (std::size_t at = 0; at < word.size(); ++at) {
    const bool harmless = is_letter(at) || (word[at] & 0x80) != 0 ||
                          std::string_view("-+=.,;/%()'\"?!").find(word[at]) != std::string_view::npos ||
                          (word[at] == '_' && at > 0 && is_letter(at - 1) && is_letter(at + 1));
    if (!harmless) return false;
  }
  return lower_case(std::string(word)).find("www.") == std::string::npos;
}

std::string as_code(std::string_view word) {
  std::string ticks = "`";
  while (word.find(ticks) != std::string_view::npos) ticks += '`';
  return fmt::format("{0}{1}{2}{1}{0}", ticks, ticks.size() > 1 ? " " : "", word);
}

/// The length of the `command --option` that `text` starts with, or 0.
std::size_t quoted_command(std::string_view text) {
  if (!text.starts_with('`')) return 0;
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789 -", 1);
  if (end == std::string_view::npos || end == 1 || text[end] != '`') return 0;
  return end + 1 == text.size() || text[end + 1] == ' ' ? end + 1 : 0;
}

std::string inert_words(std::string_view given, bool with_commands) {
  const std::string safe = printable(given);
  std::string result;
  for (std::string_view text = safe; !text.empty();) {
    const std::size_t command = with_commands ? quoted_command(text) : 0;
    const std::string_view word = text.substr(0, text.find(' ', command));
    result += command > 0 || is_inert(word) ? std::string(word) : as_code(word);
    text.remove_prefix(word.size());
    if (text.empty()) break;
    result += ' ';
    text.remove_prefix(1);
  }
  return result;
}

std::string markdown_row(std::span<const std::string> cells, std::size_t columns) {
  std::string row = "|";
  for (std::size_t column = 0; column < columns; ++column) {
    row += ' ';
    // Even in code, a bare bar would end the cell.
    for (const char c : column < cells.size() ? inert_words(cells[column], false) : "") {
      if (c == '|') row += '\\';
      row += c;
    }
    row += " |";
  }
  return row;
}

}  // namespace

std::string markdown_prose(std::string_view text) { return inert_words(text, true); }

std::string markdown_table(std::string_view alignment, std::span<const std::vector<std::string>> rows) {
  std::string table = markdown_row(rows.front(), alignment.size()) + "\n|";
  for (const char side : alignment) table += side == 'r' ? "--:|" : "---|";
  for (const auto& cells : rows.subspan(1)) table += "\n" + markdown_row(cells, alignment.size());
  return table;
}

}  // namespace stowage

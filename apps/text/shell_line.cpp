#include "apps/text/shell_line.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "base/phrases.hpp"

namespace stowage {
namespace {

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

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

}  // namespace stowage

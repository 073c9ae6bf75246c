#include "cluster/input_error.hpp"

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::size_t longest_value_shown = 80;

std::string prefix(const Location& where) {
  std::string text;
  for (const std::string* part : {&where.file, &where.object, &where.field}) {
    if (!part->empty()) text += *part + ": ";
  }
  return text;
}

std::string shortened(std::string_view value) {
  if (value.size() <= longest_value_shown) return std::string(value);
  return std::string(value.substr(0, longest_value_shown)) + "...";
}

}  // namespace

InputError::InputError(const Location& where, std::string_view problem)
    : InputError(printable(prefix(where) + std::string(problem))) {}

InputError::InputError(const Location& where, std::string_view value, std::string_view problem)
    : InputError(where, fmt::format("\"{}\" {}", shortened(value), problem)) {}

}  // namespace stowage

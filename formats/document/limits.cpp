#include "formats/document/limits.hpp"

#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "formats/input/checked_text.hpp"

namespace stowage {

inline JsonLimits::Place JsonLimits::after_token(char letter) {
  if (letter == '/') return Place::slash;
  if (letter == ',') {
    expects_value_ = depth_ > 0;
  } else if (letter == ']' || letter == '}') {
    depth_ -= depth_ > 0 ? 1 : 0;
    expects_value_ = depth_ == 0;
  } else {
    values_ += std::exchange(expects_value_, letter == '[' || letter == '{') ? 1 : 0;
    depth_ += expects_value_ ? 1 : 0;
  }
  return letter == '"' ? Place::string : Place::outside;
}

inline JsonLimits::Place JsonLimits::after(char letter) {
  using enum Place;
  switch (place_) {
    case outside:
      // Those above 127 may be a byte-order mark.
      return static_cast<signed char>(letter) <= ' ' ? outside : after_token(letter);
    case string:
      return letter == '"' ? outside : letter == '\\' ? escape : string;
    case escape:
      return string;
    case slash:
      return letter == '*' ? block_comment : line_comment;
    case line_comment:
      return letter == '\n' || letter == '\r' ? outside : line_comment;
    case block_comment:
      return letter == '*' ? star : block_comment;
    case star:
      return letter == '/' ? outside : letter == '*' ? star : block_comment;
  }
  return outside;
}

void JsonLimits::feed(std::string_view text) {
  for (const char letter : text) {
    place_ = after(letter);
    if (values_ > max_document_values)
      throw InputError({file_}, fmt::format("holds more than the limit of {} values", max_document_values));
    if (depth_ > max_depth_)
      throw InputError({file_}, fmt::format("nests deeper than the limit of {} levels", max_depth_));
  }
}

std::string read_json_text(const std::filesystem::path& path, std::uint64_t max_bytes) {
  JsonLimits limits(path == "-" ? "standard input" : path.string());
  return read_checked_text(path, max_bytes, [&](std::string_view piece) { limits.feed(piece); });
}

}  // namespace stowage

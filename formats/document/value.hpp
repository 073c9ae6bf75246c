#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stowage {

inline constexpr std::size_t max_document_depth = 128;
inline constexpr std::size_t max_document_values = 10'000'000;

/// A JSON value. Objects keep their order and any repeated key, and numbers their spelling.
struct JsonValue {
  enum class Kind { null, boolean, number, string, list, object };

  Kind kind = Kind::null;
  std::string text;              ///< Of a boolean, a number or a string.
  std::vector<JsonValue> items;  ///< Of a list or an object.
  std::string key;               ///< In the object that holds it.
};

/// Allows comments. Throws InputError, naming `file`, when the text is malformed or passes a limit.
JsonValue parse_json(std::string_view text, const std::string& file);

/// Indented ASCII with a final line end. An object that holds no list or object takes one line.
std::string json_text(const JsonValue& value);

}  // namespace stowage

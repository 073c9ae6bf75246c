#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

// Reading the API server's objects, in which any field may be absent. A heavy header.

namespace stowage {

/// Null, which also iterates as empty, when there is no such member or `object` is no object.
inline const nlohmann::json& member(const nlohmann::json& object, std::string_view key) {
  static const nlohmann::json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

/// Empty unless the member is text.
inline std::string text_in(const nlohmann::json& object, std::string_view key) {
  const nlohmann::json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

/// 0 unless the member is a whole number.
inline int integer_in(const nlohmann::json& object, std::string_view key) {
  const nlohmann::json& value = member(object, key);
  return value.is_number_integer() ? value.get<int>() : 0;
}

inline std::string annotation_of(const nlohmann::json& object, std::string_view key) {
  return text_in(member(member(object, "metadata"), "annotations"), key);
}

}  // namespace stowage

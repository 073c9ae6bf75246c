#include "formats/yaml/scalars.hpp"

#include <cmath>
#include <cstdint>
#include <optional>

#include <fmt/format.h>

#include "base/text.hpp"

namespace stowage {
namespace {

template <typename Number>
std::optional<std::string> respelt_as(std::string_view text) {
  const auto value = parse_number<Number>(text);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  return fmt::to_string(*value);
}

std::optional<std::string> as_literal(std::string_view text) {
  if (text == "true" || text == "True" || text == "TRUE") return "true";
  if (text == "false" || text == "False" || text == "FALSE") return "false";
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  // 010 is eight in YAML 1.1 and ten in 1.2.
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.size() > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9') return std::nullopt;
  if (auto number = respelt_as<std::int64_t>(text)) return number;
  if (auto number = respelt_as<std::uint64_t>(text)) return number;
  return respelt_as<double>(text);
}

}  // namespace

void append_json_string(std::string& json, std::string_view text) {
  json += '"';
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < 0x20) {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
      continue;
    }
    if (letter == '"' || letter == '\\') json += '\\';
    json += letter;
  }
  json += '"';
}

bool is_yaml_null(std::string_view text) {
  return text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
}

void append_plain_scalar(std::string& json, std::string_view text, YamlScalars scalars) {
  if (is_yaml_null(text)) {
    json += "null";
  } else if (const auto literal = scalars == YamlScalars::typed ? as_literal(text) : std::nullopt) {
    json += *literal;
  } else {
    append_json_string(json, text);
  }
}

}  // namespace stowage

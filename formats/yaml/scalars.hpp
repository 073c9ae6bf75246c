#pragma once

#include <string>
#include <string_view>

#include "formats/yaml/yaml_to_json.hpp"

namespace stowage {

/// Appends `text`, which is UTF-8, in JSON's quotes.
void append_json_string(std::string& json, std::string_view text);

/// Whether an unquoted scalar spells null.
bool is_yaml_null(std::string_view text);

/// Appends the JSON value of an unquoted scalar.
void append_plain_scalar(std::string& json, std::string_view text, YamlScalars scalars);

}  // namespace stowage

#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "formats/document/value.hpp"

namespace stowage {

using SchemaDefinitions = std::map<std::string, JsonValue>;

/// Makes the JSON Schema of a value, and adds the definitions that it refers to. Nothing is built until it is
/// called, so a schema may contain itself. Text that is given as a view must outlive it.
using Schema = std::function<JsonValue(SchemaDefinitions&)>;

namespace schema {

Schema literal(std::string_view json);

/// `base`, with the keywords of the object `json` added or replaced.
Schema with(Schema base, std::string json);

/// `base`, with a keyword whose value is a schema.
Schema with(Schema base, std::string_view keyword, Schema value);

/// Null stands for an empty list or map.
Schema list_of(Schema item);
Schema map_of(Schema member);

Schema either(Schema first, Schema second);
Schema one_of(std::span<const std::string_view> names);
Schema matching(std::string pattern);

/// A reference to `definition`, which is written once, under `name`.
Schema named(std::string_view name, Schema definition);

/// Adds a keyword to a schema that has been made, or replaces it.
void set(JsonValue& schema, std::string_view keyword, JsonValue value);

/// A whole schema file.
std::string document(const Schema& root, const std::string& title, const std::string& description);

}  // namespace schema
}  // namespace stowage

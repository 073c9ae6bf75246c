#include "formats/document/schema.hpp"

#include <utility>

namespace stowage::schema {

using Kind = JsonValue::Kind;

Schema literal(std::string_view json) {
  return [json](SchemaDefinitions&) { return parse_json(json, "a schema"); };
}

Schema with(Schema base, std::string json) {
  return [base = std::move(base), json = std::move(json)](SchemaDefinitions& definitions) {
    JsonValue result = base(definitions);
    for (const JsonValue& keyword : parse_json(json, "a schema").items) set(result, keyword.key, keyword);
    return result;
  };
}

Schema with(Schema base, std::string_view keyword, Schema value) {
  return [base = std::move(base), keyword, value = std::move(value)](SchemaDefinitions& definitions) {
    JsonValue result = base(definitions);
    set(result, keyword, value(definitions));
    return result;
  };
}

Schema list_of(Schema item) {
  return with(literal(R"({"type": ["array", "null"]})"), "items", std::move(item));
}

Schema map_of(Schema member) {
  return with(literal(R"({"type": ["object", "null"]})"), "additionalProperties", std::move(member));
}

Schema either(Schema first, Schema second) {
  return [first = std::move(first), second = std::move(second)](SchemaDefinitions& definitions) {
    return JsonValue{
        Kind::object, "", {{Kind::list, "", {first(definitions), second(definitions)}, "anyOf"}}};
  };
}

Schema one_of(std::span<const std::string_view> names) {
  return [names](SchemaDefinitions&) {
    JsonValue list{.kind = Kind::list, .key = "enum"};
    for (const std::string_view name : names) list.items.push_back({Kind::string, std::string(name)});
    return JsonValue{Kind::object, "", {list}};
  };
}

Schema matching(std::string pattern) {
  return with(
      literal(R"({"type": "string"})"), "pattern",
      [pattern = std::move(pattern)](SchemaDefinitions&) { return JsonValue{Kind::string, pattern}; });
}

Schema named(std::string_view name, Schema definition) {
  return [name, definition = std::move(definition)](SchemaDefinitions& definitions) {
    const auto [entry, is_new] = definitions.try_emplace(std::string(name));
    if (is_new) entry->second = definition(definitions);
    return JsonValue{Kind::object, "", {{Kind::string, "#/$defs/" + entry->first, {}, "$ref"}}};
  };
}

void set(JsonValue& schema, std::string_view keyword, JsonValue value) {
  value.key = keyword;
  std::erase_if(schema.items, [&](const JsonValue& each) { return each.key == keyword; });
  schema.items.push_back(std::move(value));
}

std::string document(const Schema& root, const std::string& title, const std::string& description) {
  JsonValue result{Kind::object};
  set(result, "$schema", {Kind::string, "https://json-schema.org/draft/2020-12/schema"});
  set(result, "title", {Kind::string, title});
  set(result, "description", {Kind::string, description});
  SchemaDefinitions definitions;
  for (const JsonValue& keyword : root(definitions).items) set(result, keyword.key, keyword);
  JsonValue shared{Kind::object};
  for (const auto& [name, definition] : definitions) set(shared, name, definition);
  set(result, "$defs", shared);
  return json_text(result);
}

}  // namespace stowage::schema

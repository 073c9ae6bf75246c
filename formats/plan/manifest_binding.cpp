#include "formats/plan/manifest_binding.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;

void append_compact(std::string& out, const JsonField& field) {
  const bool object = field.is(Kind::object);
  if (!object && !field.is(Kind::list)) {
    if (field.is(Kind::null)) {
      out += "null";
    } else {
      out += field.is(Kind::string) ? nlohmann::json(field.text()).dump() : field.text();
    }
    return;
  }
  out += object ? '{' : '[';
  const std::size_t start = out.size();
  for (const JsonField& item : object ? field.members() : field.items()) {
    if (out.size() > start) out += ',';
    if (object) out.append(nlohmann::json(item.key()).dump()).append(1, ':');
    append_compact(out, item);
  }
  out += object ? '}' : ']';
}

std::string compact(const JsonField& field) {
  std::string out;
  append_compact(out, field);
  return out;
}

std::size_t depth_of(const JsonValue& value) {
  std::size_t below = 0;
  for (const JsonValue& item : value.items) below = std::max(below, depth_of(item));
  return value.kind < Kind::list ? 0 : below + 1;
}

JsonValue embedded(const std::string& json, std::size_t max_depth) {
  const std::string file = "manifest";
  try {
    JsonValue value = parse_json(json, file);
    const bool fits = value.kind == Kind::object && depth_of(value) <= max_depth;
    return fits && compact({value, file}) == json ? std::move(value) : JsonValue{Kind::string, json};
  } catch (const InputError&) {
    // It passes a limit of documents, which a string does not.
    return {Kind::string, json};
  }
}

}  // namespace

Binding bind_manifest(std::string& json, std::size_t max_depth) {
  return {[&json](const JsonField& field) {
            if (field.is(Kind::null)) return;
            if (!field.is(Kind::object) && !field.is(Kind::string))
              field.fail("should be a Kubernetes object");
            json = field.is(Kind::string) ? field.text() : compact(field);
          },
          [&json, max_depth] { return json.empty() ? JsonValue{} : embedded(json, max_depth); },
          schema::literal(R"({"type": ["object", "string", "null"]})")};
}

}  // namespace stowage

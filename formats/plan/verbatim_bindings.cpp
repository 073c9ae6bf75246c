#include "formats/plan/verbatim_bindings.hpp"

#include <algorithm>

namespace stowage::bind {
namespace {

using Kind = JsonValue::Kind;

bool alike(const JsonValue& a, const JsonValue& b) {
  return a.kind == b.kind && a.key == b.key && a.text == b.text &&
         std::ranges::equal(a.items, b.items, alike);
}

}  // namespace

Binding verbatim(std::string& variable) {
  return {[&variable](const JsonField& field) { variable = field.text(); },
          [&variable] { return JsonValue{Kind::string, variable}; },
          schema::literal(R"({"type": "string"})")};
}

Binding verbatim_list(std::vector<std::string>& variable) { return list(variable, verbatim); }

Binding labels(Labels& variable) {
  return {[&variable](const JsonField& field) {
            variable.clear();
            for (const JsonField& member : field.members()) {
              if (!variable.emplace(member.key(), member.text()).second) member.fail_key("is given twice");
            }
          },
          [&variable] {
            JsonValue result{Kind::object};
            for (const auto& [key, value] : variable) result.items.push_back({Kind::string, value, {}, key});
            return result;
          },
          schema::map_of(schema_of<std::string>(verbatim))};
}

JsonValue unusual_members(JsonValue given, const JsonValue& usual) {
  JsonValue result{Kind::object};
  for (std::size_t at = 0; at < given.items.size(); ++at) {
    if (!alike(given.items[at], usual.items[at])) result.items.push_back(std::move(given.items[at]));
  }
  return result;
}

}  // namespace stowage::bind

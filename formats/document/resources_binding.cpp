#include "formats/document/resources_binding.hpp"

#include <array>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/csv/resource_column.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;

ResourceColumn column_for(std::string_view key) {
  if (key.size() > 2 && key.starts_with('\'') && key.ends_with('\'')) {
    return {std::string(key.substr(1, key.size() - 2))};
  }
  return ResourceColumn::named(trimmed(key));
}

JsonValue member_for(const std::string& resource, Amount amount) {
  std::string text = quantity_text(resource, amount);
  if (counted_in_bytes(resource) && !text.ends_with('i')) text += 'B';
  const ResourceColumn column = column_for(resource);
  const bool plain = column.resource == resource && !column.unit;
  return {Kind::string, std::move(text), {}, plain ? resource : fmt::format("'{}'", resource)};
}

}  // namespace

Binding bind_resources(Resources& resources) {
  const Schema any_amount = schema::literal(
      R"({"type": ["number", "string"], "minimum": 0, "pattern": "^[0-9]*\\.?[0-9]+ ?[A-Za-z]*$"})");
  return {[&resources](const JsonField& field) {
            resources.clear();
            for (const JsonField& member : field.members()) read_resource(member, resources);
          },
          [&resources] {
            JsonValue result{Kind::object};
            for (const auto& [resource, amount] : resources)
              result.items.push_back(member_for(resource, amount));
            return result;
          },
          schema::named("resources", schema::map_of(any_amount))};
}

void read_resource(const JsonField& member, Resources& resources) {
  const ResourceColumn column = column_for(member.key());
  if (column.resource.empty()) member.fail_key("names no resource");
  const auto measure = parse_measure(trimmed(member.text()), '.');
  // 1,500 has two readings, and no other cell is at hand to decide.
  if (!measure || member.text().find(',') != std::string::npos)
    member.fail("is not an amount such as 2, 0.5, 500m or 16Gi");
  const auto [amount, problem] = column.read(*measure, Round::up);
  if (!problem.empty()) member.fail(problem);
  if (!resources.emplace(column.resource, amount).second) {
    member.fail_key(fmt::format("gives {:.80} a second time", column.resource));
  }
}

std::string quantity_text(std::string_view resource, Amount amount) {
  if (!counted_in_bytes(resource)) {
    return amount % 1000 == 0 ? std::to_string(amount / 1000) : fmt::format("{}m", amount);
  }
  constexpr auto suffixes = std::to_array<std::string_view>({"", "Ki", "Mi", "Gi", "Ti"});
  std::size_t step = 0;
  for (; amount != 0 && amount % 1024 == 0 && step + 1 < suffixes.size(); ++step) amount /= 1024;
  return fmt::format("{}{}", amount, suffixes[step]);
}

}  // namespace stowage

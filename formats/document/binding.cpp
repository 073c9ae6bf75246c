#include "formats/document/binding.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/csv/decimal.hpp"
#include "formats/csv/field.hpp"

namespace stowage::bind {
namespace {

using Kind = JsonValue::Kind;

std::size_t position_of(std::string_view text, std::span<const std::string_view> names) {
  auto found = std::ranges::find(names, text);
  if (found == names.end()) found = std::ranges::find(names, folded(text), folded);
  return found - names.begin();
}

void read_object(const JsonField& field, const std::vector<Member>& members, Unknown unknown) {
  std::vector<std::string_view> keys(members.size());
  std::ranges::transform(members, keys.begin(), &Member::key);
  std::vector<bool> seen(members.size());
  std::vector<JsonField> strangers;
  for (const JsonField& given : field.members()) {
    const std::size_t at = position_of(given.key(), keys);
    if (at == keys.size()) {
      if (unknown == Unknown::refuse) given.fail_key("is not a known key; " + suggest(given.key(), keys));
      strangers.push_back(given);
      continue;
    }
    if (seen[at]) given.fail_key("is given twice");
    seen[at] = true;
    members[at].binding.read(given);
  }
  for (std::size_t at = 0; at < members.size(); ++at) {
    if (seen[at] || members[at].is_later) continue;
    for (const JsonField& given : strangers) {
      const std::string advice = suggest(given.key(), {&keys[at], 1});
      if (advice.starts_with("did you mean")) given.fail_key("is not a known key; " + advice);
    }
    if (members[at].need == Need::required) field.fail_key(fmt::format("has no \"{}\"", keys[at]));
  }
}

JsonValue object_schema(const std::vector<Member>& members, Unknown unknown, SchemaDefinitions& definitions) {
  JsonValue required{Kind::list};
  JsonValue properties{Kind::object};
  for (const Member& member : members) {
    JsonValue property = member.binding.schema(definitions);
    if (!member.description.empty())
      schema::set(property, "description", {Kind::string, std::string(member.description)});
    if (member.need == Need::required) {
      required.items.push_back({Kind::string, std::string(member.key)});
    } else if (const JsonValue usual = member.binding.write(); !usual.text.empty()) {
      schema::set(property, "default", usual);
    }
    schema::set(properties, member.key, std::move(property));
  }
  // Null reads as an object with no members.
  JsonValue result = schema::literal(required.items.empty() ? R"({"type": ["object", "null"]})"
                                                            : R"({"type": "object"})")(definitions);
  if (!required.items.empty()) schema::set(result, "required", std::move(required));
  if (unknown == Unknown::refuse) schema::set(result, "additionalProperties", {Kind::boolean, "false"});
  schema::set(result, "properties", std::move(properties));
  return result;
}

template <typename Number>
Schema range_schema(Schema type, Number least, Number most) {
  return schema::with(std::move(type), fmt::format(R"({{"minimum": {}, "maximum": {}}})", least, most));
}

Schema number_schema(Range range) {
  if (range.suffix == Suffix::none)
    return range_schema(schema::literal(R"({"type": "number"})"), range.least, range.most);
  const Schema text =
      schema::matching(range.suffix == Suffix::percent ? fmt::format("^({}) ?%$", range.percentages)
                                                       : R"(^[0-9]+(\.[0-9]+)? ?(s|m|min|h)$)");
  return range_schema(schema::with(text, R"({"type": ["number", "string"]})"), range.least, range.most);
}

template <typename Number>
Schema whole_schema(Number least, Number most) {
  return [least, most](SchemaDefinitions& definitions) {
    return range_schema(schema::literal(R"({"type": "integer"})"), least, most)(definitions);
  };
}

Measure measure_of(const JsonField& field) {
  const std::string_view text = trimmed(field.text());
  const auto point = parse_measure(text, '.');
  const auto comma = parse_measure(text, ',');
  if (!point && !comma) field.fail("is not a number");
  if (point && comma && comma->has_mark)
    field.fail("has two readings; write it with a point or with no comma");
  return point ? *point : *comma;
}

double number_of(const JsonField& field, Suffix suffix) {
  Measure measure = measure_of(field);
  const std::string unit = lower_case(measure.unit);
  double factor = 1;
  if (suffix == Suffix::percent && unit == "%") {
    measure.number.exponent -= 2;
  } else if (suffix == Suffix::duration && (unit == "m" || unit == "min" || unit == "h")) {
    factor = unit == "h" ? 3600 : 60;
  } else if (!unit.empty() && (suffix != Suffix::duration || unit != "s")) {
    field.fail(suffix == Suffix::duration ? "is not a time such as 90, 90s, 5m or 2h" : "is not a number");
  }
  const auto value = measure.number.value();
  if (!value) field.fail("is too large");
  return *value * factor;
}

template <typename Number>
std::function<JsonValue()> number_writer(const Number& variable) {
  return [&variable] {
    return std::isfinite(variable) ? JsonValue{Kind::number, fmt::format("{}", variable)} : JsonValue{};
  };
}

}  // namespace

Binding object(std::vector<Member> members, Unknown unknown) {
  const auto all = std::make_shared<const std::vector<Member>>(std::move(members));
  return {
      [all, unknown](const JsonField& field) { read_object(field, *all, unknown); },
      [all] {
        JsonValue result{Kind::object};
        result.items.reserve(all->size());
        for (const Member& member : *all) {
          if (member.is_written) result.items.emplace_back(member.binding.write()).key = member.key;
        }
        return result;
      },
      [all, unknown](SchemaDefinitions& definitions) { return object_schema(*all, unknown, definitions); }};
}

Binding checked(Binding binding, std::function<std::string()> problem) {
  return {[read = std::move(binding.read), problem = std::move(problem)](const JsonField& field) {
            read(field);
            if (const std::string found = problem(); !found.empty()) field.fail(found);
          },
          std::move(binding.write), std::move(binding.schema)};
}

Binding shared(std::string_view name, Binding binding) {
  binding.schema = schema::named(name, std::move(binding.schema));
  return binding;
}

Member format(std::string_view name) {
  const auto write = [name] { return JsonValue{Kind::string, std::string(name)}; };
  const Schema only = schema::with(schema::literal("{}"), fmt::format(R"({{"const": "{}"}})", name));
  return {"format", {[](const JsonField&) {}, write, only}, "The format and its version."};
}

Binding name(std::string& variable) {
  return {[&variable](const JsonField& field) {
            variable = trimmed(field.text());
            if (variable.empty()) field.fail_key("is empty");
          },
          [&variable] { return JsonValue{Kind::string, variable}; },
          schema::literal(R"({"type": "string", "pattern": "\\S"})")};
}

Binding text(std::string& variable) {
  return {
      [&variable](const JsonField& field) { variable = field.is(Kind::null) ? "" : trimmed(field.text()); },
      [&variable] { return variable.empty() ? JsonValue{} : JsonValue{Kind::string, variable}; },
      schema::literal(R"({"type": ["string", "null"]})")};
}

Binding flag(bool& variable) {
  return {[&variable](const JsonField& field) {
            const auto value = parse_boolean(field.text());
            if (!value) field.fail("is neither true nor false");
            variable = *value;
          },
          [&variable] { return JsonValue{Kind::boolean, variable ? "true" : "false"}; },
          schema::literal(R"({"type": "boolean"})")};
}

Binding number(double& variable, Range range) {
  return {
      [&variable, range](const JsonField& field) {
        variable = number_of(field, range.suffix);
        if (variable >= range.least && variable <= range.most) return;
        const bool meant_percent = range.suffix == Suffix::percent && variable > range.most &&
                                   variable <= 100 * range.most && !field.text().ends_with('%');
        field.fail(fmt::format("is not from {:g} to {:g}{}", range.least, range.most,
                               meant_percent ? fmt::format("; for a percentage, write {}%", variable) : ""));
      },
      number_writer(variable),
      [range](SchemaDefinitions& definitions) { return number_schema(range)(definitions); }};
}

Binding measured(double& variable) {
  return {[&variable](const JsonField& field) {
            variable = field.is(Kind::null) ? NAN : number_of(field, Suffix::none);
          },
          number_writer(variable), schema::literal(R"({"type": ["number", "null"]})")};
}

Binding whole(int& variable, int least, int most) {
  return {[&variable, least, most](const JsonField& field) {
            const double value = number_of(field, Suffix::none);
            if (value != std::floor(value) || value < least || value > most) {
              field.fail(fmt::format("is not a whole number from {} to {}", least, most));
            }
            variable = static_cast<int>(value);
          },
          number_writer(variable), whole_schema(least, most)};
}

Binding whole(std::uint64_t& variable) {
  return {[&variable](const JsonField& field) {
            const std::string_view digits = trimmed(field.text());
            const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), variable);
            if (error == std::errc{} && end == digits.data() + digits.size()) return;
            const double value = number_of(field, Suffix::none);
            if (value != std::floor(value) || value < 0 || value >= static_cast<double>(max_amount)) {
              field.fail("is not a whole number from 0 to 2^64 - 1");
            }
            variable = static_cast<std::uint64_t>(value);
          },
          number_writer(variable), whole_schema<std::uint64_t>(0, UINT64_MAX)};
}

std::size_t position_among(const JsonField& field, std::span<const std::string_view> names) {
  const std::size_t at = position_of(field.text(), names);
  if (at == names.size()) field.fail("is not known; " + suggest(field.text(), names));
  return at;
}

}  // namespace stowage::bind

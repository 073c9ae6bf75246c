#include "formats/config/choices.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;

constexpr std::string_view cleanup_name = "cleanup";
constexpr std::string_view start_first_name = "start-first";

constexpr std::array<std::string_view, objective_count> objective_descriptions = {
    "The mean chance that a pod's node stays normal.",
    "The hourly price of the kept nodes.",
    "The change in Terminating pods, in percent.",
    "Hot spots.",
    "Load over supply on the kept nodes.",
    "What the moves cost.",
    "The share of soft wishes met."};

void allow(Allowances& allowances, std::string_view name, std::span<const std::string_view> known,
           const JsonField& field) {
  const auto* found = std::ranges::find(hold_names, folded(name), folded);
  const auto hold = static_cast<Hold>(found - hold_names.begin());
  if (folded(name) == cleanup_name) {
    if (!among(cleanup_name, known))
      field.fail_key(
          R"("cleanup" cannot be granted to some pods only; put it under the config's own `allow`)");
    allowances.cleanup = true;
  } else if (folded(name) == folded(start_first_name)) {
    allowances.start_first = true;
  } else if (found != hold_names.end() && can_be_lifted(hold)) {
    allowances.holds.insert(hold);
  } else if (hold == Hold::unknown_controller) {
    field.fail_key(
        R"("unknown-controller" is lifted one kind at a time: list it under `controllers` in the config)");
  } else {
    field.fail_key(found == hold_names.end()
                       ? fmt::format("\"{:.80}\" is not known; {}", name, suggest(name, known))
                       : fmt::format("\"{}\" is a hold that cannot be lifted; expected one of {}", *found,
                                     fmt::join(known, ", ")));
  }
}

Allowances allowances_in(const JsonField& field, std::span<const std::string_view> known) {
  Allowances allowances;
  for (const JsonField& item : field.is(Kind::string) ? std::vector{field} : field.items()) {
    for (const auto name : list_items(item.text(), ",; ")) allow(allowances, name, known, item);
  }
  return allowances;
}

JsonValue allowances_value(const Allowances& allowances) {
  JsonValue names{Kind::list};
  for (const std::string_view name : granted_names(allowances))
    names.items.push_back({Kind::string, std::string(name)});
  return names;
}

/// `known` must outlive it.
Schema allowances_schema(std::span<const std::string_view> known) {
  const Schema as_text =
      schema::matching(fmt::format("^(({0})([,; ]+({0}))*)?$", fmt::to_string(fmt::join(known, "|"))));
  return schema::either(schema::list_of(schema::one_of(known)), as_text);
}

template <typename BindNumber>
Binding by_objective(Objectives& numbers, BindNumber bind_number) {
  std::vector<bind::Member> members;
  members.reserve(objective_count);
  for (const Objective each : all_objectives)
    members.emplace_back(name_of(each), bind_number(numbers[each]),
                         objective_descriptions.at(members.size()));
  return bind::object(std::move(members));
}

/// "resource=3,loss=1" as the map that it stands for.
JsonValue expanded(const JsonField& field, std::string_view example) {
  JsonValue map{Kind::object};
  for (const std::string_view part : list_items(field.text(), ",;")) {
    const std::size_t sign = part.find('=');
    if (sign == std::string_view::npos) field.fail(fmt::format("is not a list such as {}", example));
    map.items.push_back(
        {Kind::string, std::string(part.substr(sign + 1)), {}, std::string(trimmed(part.substr(0, sign)))});
  }
  return map;
}

}  // namespace

std::vector<std::string_view> allowance_names() {
  std::vector<std::string_view> names = {cleanup_name, start_first_name};
  for (std::size_t i = 0; i < hold_names.size(); ++i) {
    if (can_be_lifted(static_cast<Hold>(i))) names.push_back(hold_names[i]);
  }
  return names;
}

std::vector<std::string_view> granted_names(const Allowances& allowances) {
  std::vector<std::string_view> names;
  if (allowances.start_first) names.push_back(start_first_name);
  for (const Hold hold : allowances.holds) names.push_back(name_of(hold));
  if (allowances.cleanup) names.push_back(cleanup_name);
  return names;
}

Binding bind_allowances(Allowances& allowances) {
  static const std::vector<std::string_view> known = allowance_names();
  return {[&allowances](const JsonField& field) {
            if (!field.is(Kind::null)) allowances = allowances_in(field, known);
          },
          [&allowances] { return allowances_value(allowances); }, allowances_schema(known)};
}

Binding bind_lifted(Lift& lift) {
  static const std::vector<std::string_view> known = [] {
    std::vector<std::string_view> names = allowance_names();
    std::erase(names, cleanup_name);
    return names;
  }();
  return {[&lift](const JsonField& field) {
            Allowances granted = allowances_in(field, known);
            if (granted == Allowances{}) field.fail_key("is empty; name a hold to lift, or start-first");
            lift.holds = std::move(granted.holds);
            lift.start_first = granted.start_first;
          },
          [&lift] { return allowances_value({.holds = lift.holds, .start_first = lift.start_first}); },
          allowances_schema(known)};
}

Binding with_short_form(const Binding& map, const std::string& item, std::string_view example) {
  const Schema as_text = schema::matching(fmt::format("^{0}( *[,;] *{0})*$", item));
  return {[map, example](const JsonField& field) {
            if (!field.is(Kind::string)) return map.read(field);
            const std::string place = field.place();
            map.read(JsonField(expanded(field, example), place));
          },
          map.write, schema::either(map.schema, as_text)};
}

Binding bind_weights(Objectives& weights) {
  const Binding map = by_objective(weights, [](double& weight) { return bind::number(weight, {0, 1e12}); });
  const std::string one = fmt::format(R"(({}) *= *[0-9]*\.?[0-9]+)", fmt::join(objective_names, "|"));
  return bind::shared("by_objective", with_short_form(map, one, "resource=3,loss=0.5"));
}

Binding bind_strategy(Objectives& weights) {
  return bind::checked(bind_weights(weights), [&weights] {
    return weights == Objectives{} ? "needs a weight above 0, as in resource=3,loss=1" : "";
  });
}

Binding bind_scores(Objectives& scores) { return by_objective(scores, bind::measured); }

}  // namespace stowage

#include "apps/text/json.hpp"

#include <cmath>

#include <fmt/format.h>

namespace stowage {

Json::Json(int number) : value_{JsonValue::Kind::number, std::to_string(number)} {}

Json::Json(double number) {
  if (std::isfinite(number)) value_ = {JsonValue::Kind::number, fmt::to_string(number == 0 ? 0.0 : number)};
}

Json::Json(const Objectives& objectives) : value_{JsonValue::Kind::object} {
  for (const Objective objective : all_objectives) add(name_of(objective), objectives[objective]);
}

Json::Json(const Resources& amounts) : Json(object()) {
  for (const auto& [resource, amount] : amounts)
    add(resource, in_natural_units(resource, static_cast<double>(amount)));
}

Json::Json(const Stranding& worst)
    : Json(object(
          {{"pods", worst.pods}, {"lost", null_if_empty(worst.lost)}, {"examples", list(worst.examples)}})) {}

Json::Json(const std::optional<Exposure>& exposure) {
  if (!exposure) return;
  *this = object(
      {{"outages", exposure->outages}, {"node", Json(exposure->node)}, {"zone", Json(exposure->zone)}});
}

Json::Json(const PlanSummary& plan)
    : Json(object({{"id", plan.id},
                   {"nodes", plan.nodes},
                   {"moves", plan.moves},
                   {"waves", plan.waves},
                   {"left_pending", plan.left_pending},
                   {"left_on_fatal_nodes", plan.left_on_fatal_nodes},
                   {"objectives", plan.objectives},
                   {"exposure", Json(plan.exposure)}})) {
  if (plan.least_moves) add("least_moves", *plan.least_moves);
}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json result;
  result.value_.kind = JsonValue::Kind::object;
  for (const auto& [key, member] : members) result.add(key, member);
  return result;
}

void Json::add(std::string_view key, Json member) {
  value_.items.emplace_back(std::move(member.value_)).key = key;
}

}  // namespace stowage

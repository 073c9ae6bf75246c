#include "formats/config/health_binding.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace stowage {
namespace {

using bind::number;
using bind::object;

/// In the order of Severity, and then none.
constexpr std::array<std::string_view, 4> severity_names = {"P0", "P1", "P2", "ignore"};
constexpr std::size_t ignore = severity_names.size() - 1;

Binding bind_signal(double& value) {
  return number(value, {-HealthModel::max_signal, HealthModel::max_signal});
}

Binding bind_term(HealthModel::Term& term) {
  return bind::checked(
      object({{"signal", bind::name(term.signal), bind::Need::required},
              {"weight", bind_log_odds(term.weight), bind::Need::required},
              {"log1p", bind::flag(term.log1p)},
              {"typical", bind::optional(term.typical, bind_signal)}}),
      [&term] {
        return term.log1p && term.typical.value_or(0) <= -1 ? "has a typical value with no log1p" : "";
      });
}

Binding bind_severities(std::map<std::string, std::optional<Severity>>& severities) {
  return {[&severities](const JsonField& field) {
            for (const JsonField& member : field.members()) {
              const std::size_t at = bind::position_among(member, severity_names);
              const auto meaning = at == ignore ? std::nullopt : std::optional(static_cast<Severity>(at));
              if (!severities.emplace(lower_case(trimmed(member.key())), meaning).second)
                member.fail_key("is given twice");
            }
          },
          [&severities] {
            JsonValue map{JsonValue::Kind::object};
            for (const auto& [label, meaning] : severities) {
              const std::string_view name =
                  severity_names.at(meaning ? static_cast<std::size_t>(*meaning) : ignore);
              map.items.push_back({.kind = JsonValue::Kind::string, .text = std::string(name), .key = label});
            }
            return map;
          }};
}

}  // namespace

Binding bind_log_odds(double& value) {
  return number(value, {-HealthModel::max_weight, HealthModel::max_weight});
}

Binding bind_terms(std::vector<HealthModel::Term>& terms) { return bind::list(terms, bind_term); }

Binding bind_health(HealthSettings& health) {
  const Binding model = object(
      {{"intercept", bind_log_odds(health.model.intercept)}, {"terms", bind_terms(health.model.terms)}});
  return bind::checked(object({{"model", model},
                               {"warning_below", number(health.warning_below, bind::zero_to_one)},
                               {"fatal_below", number(health.fatal_below, bind::zero_to_one)},
                               {"cluster_fatal_share", number(health.cluster_fatal_share, bind::zero_to_one)},
                               {"severities", bind_severities(health.severities)},
                               {"ignored_alerts", bind::list(health.ignored_alerts, bind::name)}}),
                       [&health]() -> std::string {
                         if (health.fatal_below <= health.warning_below) return {};
                         return fmt::format("has fatal_below {} above warning_below {}", health.fatal_below,
                                            health.warning_below);
                       });
}

}  // namespace stowage

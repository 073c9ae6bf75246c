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
      object(
          {{"signal", bind::name(term.signal), bind::Need::required,
            "not_ready, problems, restarts, stuck_pods, or a column of --signals."},
           {"weight", bind_log_odds(term.weight), bind::Need::required, "A positive weight lowers health."},
           {"log1p", bind::flag(term.log1p), "The signal enters as log(1 + signal)."},
           {"typical", bind::optional(term.typical, bind_signal),
            "Stands in where a node lacks the signal."}}),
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
          },
          schema::map_of(schema::one_of(severity_names))};
}

}  // namespace

Binding bind_log_odds(double& value) {
  return number(value, {-HealthModel::max_weight, HealthModel::max_weight});
}

Binding bind_terms(std::vector<HealthModel::Term>& terms) { return bind::list(terms, bind_term); }

Binding bind_health(HealthSettings& health) {
  const Binding model =
      object({{"intercept", bind_log_odds(health.model.intercept), "The log-odds when every signal is 0."},
              {"terms", bind_terms(health.model.terms), "Replaces all the default terms."}});
  return bind::checked(
      object({{"model", model,
               "The log-odds of a node's failure: the intercept, plus each term's weight times its signal."},
              {"warning_below", number(health.warning_below, bind::zero_to_one),
               "A node with less health is graded warning."},
              {"fatal_below", number(health.fatal_below, bind::zero_to_one),
               "A node with less health is graded fatal. At most warning_below."},
              {"cluster_fatal_share", number(health.cluster_fatal_share, bind::zero_to_one),
               "A cluster is fatal when this share of its nodes is."},
              {"severities", bind_severities(health.severities),
               "What an alert's severity label counts as. Labels left out keep their meaning."},
              {"ignored_alerts", bind::list(health.ignored_alerts, bind::name),
               "Names of alerts that never count."}}),
      [&health]() -> std::string {
        if (health.fatal_below <= health.warning_below) return {};
        return fmt::format("has fatal_below {} above warning_below {}", health.fatal_below,
                           health.warning_below);
      });
}

}  // namespace stowage

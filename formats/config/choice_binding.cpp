#include "formats/config/choice_binding.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/choices.hpp"
#include "formats/csv/price_cell.hpp"

namespace stowage {
namespace {

using LimitKind = ChoiceLimit::Kind;

constexpr double largest_limit = 1e12;
constexpr std::string_view today_word = "today";

bool says_no_limit(const JsonField& field) { return lower_case(trimmed(field.text())) == "none"; }

bind::Range outright_range(Objective objective) {
  if (sense_of(objective) < 0) return bind::zero_to_one;
  return {objective == Objective::residual ? -100.0 : 0.0, largest_limit};
}

[[noreturn]] void fail_as_no_limit(const JsonField& field) {
  field.fail("is not a limit such as 12, today, today+2, today-10% or none");
}

/// `change` is what follows the word: nothing, "+2" or "- 10%".
ChoiceLimit limit_from_today(std::string_view change, const JsonField& field) {
  if (change.empty()) return {};
  if (change.front() != '+' && change.front() != '-') fail_as_no_limit(field);
  ChoiceLimit limit{change.ends_with('%') ? LimitKind::share : LimitKind::from_today};
  const JsonValue size{JsonValue::Kind::string, std::string(change.substr(1))};
  try {
    bind::number(limit.amount, {0, largest_limit, bind::Suffix::percent}).read(JsonField(size, field.key()));
  } catch (const InputError&) {
    fail_as_no_limit(field);
  }
  if (change.front() == '-') limit.amount = -limit.amount;
  return limit;
}

ChoiceLimit limit_in(const JsonField& field, bind::Range range) {
  const std::string text = lower_case(trimmed(field.text()));
  if (text.starts_with(today_word))
    return limit_from_today(trimmed(std::string_view(text).substr(today_word.size())), field);
  if (text.find_first_of("0123456789") == std::string::npos) fail_as_no_limit(field);
  if (text.ends_with('%') && range.suffix != bind::Suffix::percent)
    field.fail("is a share of nothing; for one of today's value, write it like today-10%");
  ChoiceLimit limit{LimitKind::outright};
  bind::number(limit.amount, range).read(field);
  return limit;
}

/// A price is for an hour, unless it names a period, as in "4000/month" or "today-500/month".
ChoiceLimit price_limit_in(const JsonField& field) {
  const bind::Range range = outright_range(Objective::resource);
  const PriceCell cell = PriceCell::parse(trimmed(field.text()));
  if (cell.amount == trimmed(field.text())) return limit_in(field, range);
  const JsonValue amount{JsonValue::Kind::string, std::string(cell.amount)};
  try {
    ChoiceLimit limit = limit_in(JsonField(amount, field.key()), range);
    limit.amount /= cell.hours;
    if (limit.kind != LimitKind::share) return limit;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the message below names the whole value.
  }
  field.fail("is not a price such as 5.5, 4000/month or today-500/month");
}

JsonValue limit_value(const ChoiceLimit& limit) {
  return {limit.kind == LimitKind::outright ? JsonValue::Kind::number : JsonValue::Kind::string,
          limit_text(limit)};
}

bind::Member objective_limit(std::map<Objective, ChoiceLimit>& limits, Objective objective) {
  const auto read = [&limits, objective](const JsonField& field) {
    if (says_no_limit(field)) {
      limits.erase(objective);
    } else {
      limits[objective] = objective == Objective::resource ? price_limit_in(field)
                                                           : limit_in(field, outright_range(objective));
    }
  };
  const auto write = [&limits, objective] {
    return limit_value(limits.contains(objective) ? limits.at(objective) : ChoiceLimit{LimitKind::none});
  };
  const Schema outright = bind::schema_of<double>(
      [objective](double& amount) { return bind::number(amount, outright_range(objective)); });
  std::string forms = R"(none|today( ?[+-] ?[0-9]*\.?[0-9]+(e[+-]?[0-9]+)?%?)?)";
  std::string_view meaning = sense_of(objective) > 0
                                 ? "The most: a number, today, today+2, today-10% or none."
                                 : "The least: a share, today, today-0.01, today-1% or none.";
  if (objective == Objective::resource) {
    forms += R"(|(today ?[+-] ?)?[0-9]{0,12}\.?[0-9]+/month)";
    meaning = "The most: a price per hour, 4000/month, today, today-500/month, today-10% or none.";
  }
  const Schema words = schema::matching(fmt::format("^({})$", forms));
  return bind::Member(name_of(objective), {read, write, schema::either(outright, words)}, meaning)
      .written_if(limits.contains(objective));
}

bind::Member move_limit(ChoiceLimit& limit) {
  const auto bind_count = [](int& count) { return bind::whole(count); };
  const auto read = [&limit, bind_count](const JsonField& field) {
    limit = {LimitKind::none};
    if (says_no_limit(field)) return;
    int count = 0;
    bind_count(count).read(field);
    limit = {LimitKind::outright, static_cast<double>(count)};
  };
  return bind::Member("moves",
                      {read, [&limit] { return limit_value(limit); },
                       schema::either(bind::schema_of<int>(bind_count), schema::matching("^none$"))},
                      "The most moves, or none.")
      .written_if(limit.kind != LimitKind::none);
}

bind::Member steady_rate(std::string_view key, std::optional<double>& variable, std::string_view meaning,
                         bind::Range range = {0, largest_limit}) {
  const auto bind_rate = [range](double& value) { return bind::number(value, range); };
  return bind::Member(key, bind::optional(variable, bind_rate), meaning).written_if(variable.has_value());
}

Binding bind_steady_rates(SteadyRates& rates) {
  return bind::object(
      {steady_rate("move", rates.move, "What a move must save, whatever its loss."),
       steady_rate("loss", rates.loss, "What a unit of loss must save besides."),
       steady_rate("occupancy", rates.occupancy, "For a unit of hot spots."),
       steady_rate("health", rates.health, "For a pod on a node that is sure to fail."),
       steady_rate("quality", rates.quality, "For an unmet wish."),
       steady_rate("residual", rates.residual, "For a pod left Terminating."),
       steady_rate("utilization", rates.utilization, "For a percentage point."),
       steady_rate("margin", rates.margin,
                   "What a plan must gain over just doing the duties, as a share of the price after those.",
                   bind::zero_to_one)});
}

}  // namespace

std::string limit_text(const ChoiceLimit& limit) {
  if (limit.kind == LimitKind::none) return "none";
  if (limit.kind == LimitKind::outright) return fmt::to_string(limit.amount);
  if (limit.kind == LimitKind::share) return fmt::format("{}{:+.15g}%", today_word, 100 * limit.amount);
  return limit.amount == 0 ? std::string(today_word) : fmt::format("{}{:+}", today_word, limit.amount);
}

Binding bind_choice_limits(ChoiceLimits& limits) {
  std::vector<bind::Member> members = {move_limit(limits.moves)};
  for (const Objective each : all_objectives) members.push_back(objective_limit(limits.objectives, each));
  const std::string one = fmt::format("(moves|{}) *= *[^,;]+", fmt::join(objective_names, "|"));
  return with_short_form(bind::object(std::move(members)), one, "occupancy=today,moves=50");
}

Binding bind_choice(ChoiceSettings& choice) {
  return bind::object(
      {bind::Member("strategy", bind::text(choice.strategy),
                    "The strategy for when none is named. Without it, balanced.")
           .written_if(!choice.strategy.empty()),
       bind::Member("limits", bind_choice_limits(choice.limits), "The worst that a chosen plan may have.")
           .written_if(choice.limits != ChoiceLimits{}),
       bind::Member("steady", bind_steady_rates(choice.steady),
                    "What each thing is worth to the strategy steady, in the unit of the nodes' prices. One "
                    "that is left out is a fixed multiple of the mean pod's price.")
           .written_if(choice.steady != SteadyRates{})});
}

}  // namespace stowage

#include "apps/reports/choice_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "apps/reports/plan_lines.hpp"
#include "apps/text/console.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"
#include "formats/config/choice_binding.hpp"
#include "optimizer/choice_limits.hpp"
#include "optimizer/steady.hpp"

namespace stowage {
namespace {

/// What a rate is for, by objective.
constexpr std::array<std::string_view, objective_count> things_rated = {
    "a pod on a node that is sure to fail",
    "the price",
    "a pod left Terminating",
    "a unit of hot spots",
    "a percentage point less",
    "a unit of loss",
    "an unmet wish"};

const PlanSummary& plan_with_id(const RunSummary& run, int id) {
  return *std::ranges::lower_bound(run.plans, id, {}, &PlanSummary::id);
}

std::string miss_text(const ChoiceLimits& limits, const MissedLimit& miss, Money money) {
  const ChoiceLimit& given = miss.objective ? limits.objectives.at(*miss.objective) : limits.moves;
  if (miss.objective == Objective::resource && money.is_real()) {
    return fmt::format(
        "a price of {}, which is {} over the limit of {} ({})", money.words(miss.value),
        sum_of_money(money.shown(miss.value - miss.limit)), money.words(miss.limit),
        given.kind == ChoiceLimit::Kind::share ? limit_text(given) : figure(miss.limit) + " an hour");
  }
  // Enough digits for the value to differ from the limit.
  const double beyond = std::abs(miss.value - miss.limit);
  const int digits = std::clamp(static_cast<int>(std::log10(std::abs(miss.value) / beyond + 1)) + 3, 6, 12);
  return fmt::format("{} {:.{}g}, which is {:.{}g} {} the limit of {:.{}g}{}",
                     miss.objective ? name_of(*miss.objective) : "moves", miss.value, digits, beyond,
                     beyond < 1 ? 3 : 6, miss.value > miss.limit ? "over" : "under", miss.limit, digits,
                     given.kind == ChoiceLimit::Kind::outright ? "" : " (" + limit_text(given) + ")");
}

Rows account_of(const Tariff& tariff, const PlanSummary& plan, const PlanSummary& today, Money money) {
  Rows rows = {{"", "for", money.is_real() ? "rate an hour" : "rate", "change",
                money.is_real() ? "cost a month" : "cost"}};
  const auto cost = [&](double hourly) {
    return money.is_real() ? money.cell(hourly, today.objectives[Objective::resource]) : figure(hourly);
  };
  const auto add = [&](std::string_view key, std::string_view thing, double rate, double change) {
    rows.push_back({std::string(key), std::string(thing), figure(rate), figure(change), cost(rate * change)});
  };
  add("move", "a move", tariff.move, plan.moves);
  for (const Objective each : all_objectives) {
    add(name_of(each), things_rated.at(static_cast<std::size_t>(each)), tariff.rates[each],
        tariff.counts[each] * sense_of(each) * (plan.objectives[each] - today.objectives[each]));
  }
  rows.push_back({"in all", "", "", "", cost(tariff.cost(plan, today))});
  return rows;
}

}  // namespace

std::string limits_missed_by(const RunSummary& run, const PlanSummary& plan) {
  std::vector<std::string> texts;
  for (const MissedLimit& miss : missed_limits(run, plan))
    texts.push_back(miss_text(run.settings.choose.limits, miss, Money(run.relative_prices)));
  return fmt::to_string(fmt::join(texts, ", and "));
}

void warn_of_hourly_limit(const RunSummary& run) {
  const auto& limits = run.settings.choose.limits.objectives;
  const auto found = limits.find(Objective::resource);
  if (run.relative_prices || found == limits.end() || found->second.kind == ChoiceLimit::Kind::share) return;
  const double today = run.plans.at(0).objectives[Objective::resource];
  if (std::abs(found->second.amount) <= 10 * today) return;
  print_warning(
      fmt::format("the limit resource={0} is per hour, and today's price is {1} an hour; for a month, write "
                  "resource={0}/month",
                  limit_text(found->second), figure(today)));
}

void warn_of_no_choice(const RunSummary& run) {
  const int nearest = nearest_to_limits(run);
  if (nearest == 0) return print_warning("the run has no plans, so this one does nothing");
  const ChoiceLimits& limits = run.settings.choose.limits;
  print_warning(fmt::format("no plan {}, so this one does nothing; the nearest is plan {}, with {}",
                            limits.objectives.empty()
                                ? "has at most " + counted(std::llround(limits.moves.amount), "move")
                                : "is within the limits",
                            run.plans[nearest].id, limits_missed_by(run, run.plans[nearest])));
  const int pending = run.plans[0].left_pending - run.plans[nearest].left_pending;
  const int on_fatal = run.plans[0].left_on_fatal_nodes - run.plans[nearest].left_on_fatal_nodes;
  std::vector<std::string> duties;
  if (pending > 0) duties.push_back("place " + counted(pending, "Pending pod"));
  if (on_fatal > 0) duties.push_back(fmt::format("take {} off fatal nodes", counted(on_fatal, "pod")));
  if (!duties.empty()) {
    print_warning(
        fmt::format("that leaves duties undone: every other plan would {}", fmt::join(duties, " and ")));
  }
}

void add_limits(Page& page, const RunSummary& run) {
  const ChoiceLimits& limits = run.settings.choose.limits;
  std::vector<std::string> texts;
  texts.reserve(limits.objectives.size() + 1);
  for (const auto& [objective, limit] : limits.objectives)
    texts.push_back(Money(run.relative_prices).limit(objective, limit));
  if (limits.moves.kind != ChoiceLimit::Kind::none) texts.push_back("moves=" + limit_text(limits.moves));
  if (texts.empty()) return;
  const auto within = std::ranges::count_if(
      run.plans, [&](const PlanSummary& plan) { return plan.id > 0 && missed_limits(run, plan).empty(); });
  page.line(fmt::format("Strategies choose within the limits {}, which leave {} of {}.",
                        fmt::join(texts, ", "), within, counted(std::ssize(run.plans) - 1, "plan")));
}

void add_steady_account(Page& page, const RunSummary& run) {
  const Tariff tariff(run);
  const SteadyChoice choice = choose_steadily(run);
  const Money money(run.relative_prices);
  page.section(fmt::format(
      "Steady adds up costs {}. The config's choose.steady sets the rates. At those, plan {} is best, and "
      "differs from today by:",
      run.relative_prices ? "in the price's relative units" : "in money", choice.best));
  page.table("llrrr", account_of(tariff, plan_with_id(run, choice.best), run.plans.at(0), money));
  if (choice.best == choice.gentle) return;
  page.section(fmt::format(
      "It gains {} over {}, which is {} the margin of {}, or {} of the price.", money.words(choice.gain),
      choice.gentle == 0 ? "doing nothing" : fmt::format("plan {}, with the fewest moves", choice.gentle),
      choice.id() == choice.best ? "more than" : "not above", money.words(choice.margin),
      percent(tariff.margin)));
}

}  // namespace stowage

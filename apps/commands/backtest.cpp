#include "optimizer/backtest.hpp"

#include <fmt/format.h>

#include "apps/options/choice_options.hpp"
#include "apps/options/inputs.hpp"
#include "apps/options/search_options.hpp"
#include "apps/reports/forecast_report.hpp"
#include "apps/text/console.hpp"
#include "apps/text/money.hpp"
#include "apps/text/progress.hpp"
#include "apps/text/wording.hpp"
#include "apps/workflows/profile_advice.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "cluster/usage_span.hpp"
#include "formats/config/config.hpp"
#include "formats/usage/written_time.hpp"
#include "optimizer/choose.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

std::optional<Timestamp> cut_of(const Arguments& arguments) {
  if (!arguments.has("--at")) return std::nullopt;
  const auto [day_first, month_first] = WrittenTime::parse(arguments.text("--at"));
  if (day_first.has_value() == month_first.has_value() && (!day_first || day_first != month_first)) {
    throw InputError({.field = "--at"}, arguments.text("--at"),
                     "is not one time; write it like 2025-03-01T14:00Z");
  }
  return day_first ? day_first : month_first;
}

Json plan_json(const ReplayedPlan& replayed, Money money) {
  const auto& [plan, overloads] = replayed;
  Json by_resource = Json::object();
  for (const auto& [resource, count] : overloads.over_by_resource)
    by_resource.add(resource, static_cast<double>(count));
  return Json::object({{"price", plan.objectives[Objective::resource]},
                       {"monthly_price", money.monthly(plan.objectives[Objective::resource])},
                       {"nodes", plan.nodes},
                       {"moves", plan.moves},
                       {"left_pending", plan.left_pending},
                       {"node_periods", static_cast<double>(overloads.node_periods)},
                       {"overloaded", static_cast<double>(overloads.over)},
                       {"overloaded_share", overloads.share()},
                       {"overloaded_by_resource", by_resource},
                       {"peak_share", overloads.worst}});
}

std::string backtest_json(const Backtest& result, const std::vector<std::string>& strategies,
                          const ProfileAdvice& advice) {
  const Money money(result.relative_prices);
  Json plans = Json::object();
  for (std::size_t i = 0; i < strategies.size(); ++i)
    plans.add(strategies[i], plan_json(result.chosen[i], money));
  Json json = Json::object({{"cut", describe_time(result.replayed.start)},
                            {"periods", result.replayed.periods},
                            {"period_seconds", static_cast<double>(result.replayed.period)},
                            {"slots_per_period", result.replayed.slots},
                            {"unmeasured_share", result.unmeasured_share},
                            {"relative_prices", result.relative_prices},
                            {"plans", plans},
                            {"do_nothing", plan_json(result.nothing, money)},
                            {"mean_packing", plan_json(result.by_mean, money)},
                            {"usage", usage_json(result.forecast, false)}});
  add_advice(json, advice);
  return json.text();
}

std::string backtest_text(const Backtest& result, const std::vector<std::string>& strategies,
                          const ProfileAdvice& advice) {
  const Timeline& replayed = result.replayed;
  Page page;
  add_usage_counts(page, result.forecast);
  page.section(fmt::format("Planned on the usage before {}, and replayed the {} of {} that followed:",
                           describe_time(replayed.start), counted(replayed.periods, "period"),
                           age(replayed.period)));
  const Money money(result.relative_prices);
  Rows rows = {{"plan", money.is_real() ? "price a month" : "relative price", "of today's", "nodes", "moves",
                "pending", "node-periods", "over", "", "peak"}};
  const double today = result.nothing.plan.objectives[Objective::resource];
  const auto add = [&](const std::string& name, const ReplayedPlan& each) {
    const auto& [plan, overloads] = each;
    const double price = plan.objectives[Objective::resource];
    rows.push_back({name, money.cell(price, today), today > 0 ? percent(price / today) : "-",
                    std::to_string(plan.nodes), std::to_string(plan.moves), std::to_string(plan.left_pending),
                    std::to_string(overloads.node_periods), std::to_string(overloads.over),
                    percent(overloads.share(), 2), percent(overloads.worst, 0)});
  };
  for (std::size_t i = 0; i < strategies.size(); ++i) add(strategies[i], result.chosen[i]);
  add("do nothing", result.nothing);
  add("packed by mean usage", result.by_mean);
  page.table("lrrrrrrrrr", std::move(rows));
  page.section(
      fmt::format("A kept node is over capacity in a period when, in any {} of it, the usage of a resource "
                  "adds up to more "
                  "than its allocatable. Requests stood in for the {} of pods' usage that was not measured.",
                  age(replayed.period / replayed.slots), percent(result.unmeasured_share, 2)));
  add_advice(page, advice);
  return page.text();
}

/// On the loads that the plans were made for. The last of the choices is the cheapest plan.
ProfileAdvice advice_at_cut(Snapshot snapshot, const Usage& usage, const Settings& settings,
                            const Backtest& result, bool has_time) {
  snapshot.forecast = {};
  if (has_time) forecast_usage(snapshot, usage_before(usage, result.replayed.start), settings);
  return advise_profile(snapshot, settings, blockers_of(Problem(snapshot, settings)),
                        {.today = result.nothing.plan.objectives[Objective::resource],
                         .cheapest = result.chosen.back().plan.objectives[Objective::resource]},
                        has_time);
}

/// The replay is of whole periods. Without --at, it is of the last horizon.
UsageWindow backtest_window(const Snapshot& snapshot, const Settings& settings,
                            const BacktestOptions& options) {
  UsageWindow window = forecast_window(snapshot, settings);
  window.cut = options.cut;
  window.held_out = settings.forecast.period() * settings.forecast.periods;
  if (options.duration) window.replay = *options.duration + settings.forecast.period();
  return window;
}

Exit run_backtest(const Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const SearchOptions search(arguments);
  BacktestOptions options{.cut = cut_of(arguments)};
  if (const auto duration = arguments.duration("--for")) {
    options.duration = static_cast<std::int64_t>(std::ceil(duration->count()));
  }
  Usage usage;
  Inputs inputs =
      load_inputs_and_usage(arguments, usage, [&](const Snapshot& snapshot, const Settings& given) {
        return backtest_window(snapshot, given, options);
      });
  Settings settings = search.applied_to(inputs.settings());
  settings.choose.limits = with_given_limits(settings.choose.limits, arguments);
  std::vector<std::string> strategies = arguments.all("--strategy");
  std::vector<std::string> weights = arguments.all("--weights");
  if (strategies.empty() && weights.empty()) {
    strategies = {"cheapest", std::string(default_strategy)};
    weights = {std::string(price_and_hot_spots)};
  }
  for (const std::string& name : strategies) {
    if (is_steady(name, settings)) {
      options.choices.emplace_back(name);
    } else {
      options.choices.emplace_back(strategy_named(name, settings));
    }
  }
  for (const std::string& text : weights) options.choices.emplace_back(parse_weights(text));
  strategies.insert(strategies.end(), weights.begin(), weights.end());
  options.choices.emplace_back(parse_weights("resource=1"));

  ProgressDisplay display(start, Money(has_relative_prices(inputs.snapshot)));
  RunControl control = search.control(start, inputs.snapshot, display);
  // Under limits, the cheapest plan that is chosen says nothing of what the holds cost.
  const auto for_advice = settings.choose.limits == ChoiceLimits{}
                              ? time_for_advice(inputs.snapshot, settings, arguments.duration("--time-limit"))
                              : std::nullopt;
  if (control.deadline && for_advice) *control.deadline -= *for_advice;
  const Backtest result = backtest(inputs.snapshot, usage, settings, options, control);
  const ProfileAdvice advice =
      advice_at_cut(std::move(inputs.snapshot), usage, settings, result, for_advice.has_value());
  display.clear();
  print_result((arguments.has("--json") ? backtest_json : backtest_text)(result, strategies, advice));
  return Exit::done;
}

}  // namespace

Command backtest_command() {
  return {
      .name = "backtest",
      .summary = "Plan on the usage up to a time, and replay what followed",
      .options = with_input_options(with_search_options(
          {{"--at", "TIME", "Plans see only the usage before it. The default is one horizon before the end"},
           {"--for", "DURATION", "How much to replay, such as 48h. The default is all that followed"},
           {.name = "--strategy",
            .value = "NAME",
            .help = "Replay the plan that `choose` picks by it. May be repeated",
            .repeats = true,
            .usual_values = {built_in_strategies.begin(), built_in_strategies.end()}},
           {.name = "--weights",
            .value = "NAME=W,...",
            .help = "The same, by weights. With neither, three plans are replayed",
            .repeats = true},
           limit_option,
           json_option})),
      .run = run_backtest};
}

}  // namespace stowage

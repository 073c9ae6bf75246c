#include "apps/reports/run_report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/reports/availability.hpp"
#include "apps/reports/blockers.hpp"
#include "apps/reports/inspection.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/reports/sizing_report.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"
#include "optimizer/choose.hpp"

namespace stowage {
namespace {

void add_front(Page& page, const RunReader& reader) {
  const RunSummary& run = reader.summary();
  const std::vector<int> menu = menu_of(run);
  const auto plans = std::ssize(run.plans) - 1;
  std::string_view ending = "Finished";
  if (run.stop == RunSummary::Stop::time_limit) ending = "Reached the time limit";
  if (run.stop == RunSummary::Stop::interrupted) ending = "Interrupted";
  page.section(
      fmt::format("{} after {}, with {}.{}", ending, counted(run.evaluations, "evaluation"),
                  counted(plans, "verified plan"),
                  std::ssize(menu) < plans ? fmt::format(" These {} span the range:", menu.size()) : ""));
  add_menu(page, run, menu);
  if (health_is_a_prior(run.settings)) page.line(prior_notice);
  std::vector<std::string_view> names;
  names.reserve(run.constant.size());
  for (const Objective objective : run.constant) names.push_back(name_of(objective));
  if (!names.empty())
    page.line(fmt::format("Left out of the search, as they cannot vary here: {}.", fmt::join(names, ", ")));
  add_menu_losses(page, reader, menu);
  add_excused(page, run.excused);
}

void add_accuracy(Page& page, const RunSummary& run) {
  // An objective that was the same in every evaluation has no correlation.
  const auto never_varied = [](const SurrogateAccuracy& each) {
    return each.correlation == 0 && each.rmse == 0;
  };
  if (std::ranges::all_of(run.accuracy, never_varied)) return;
  const Money money(run.relative_prices);
  Rows rows = {{""}, {"R"}, {"RMSE"}};
  for (const SurrogateAccuracy& each : run.accuracy) {
    rows[0].emplace_back(name_of(each.objective));
    rows[1].push_back(never_varied(each) ? "-" : fmt::format("{:.2f}", each.correlation));
    const bool is_money = each.objective == Objective::resource && money.is_real();
    rows[2].push_back(is_money ? money.words(each.rmse) : figure(each.rmse));
  }
  page.section(
      "The surrogates, on evaluations that they had not seen. They only steer: plans' figures are exact.");
  page.table("l" + std::string(run.accuracy.size(), 'r'), std::move(rows));
}

void add_price_bound(Page& page, const RunSummary& run, bool has_catalog) {
  if (!run.price_bound || run.plans.size() < 2) return;
  const double bound = *run.price_bound;
  const double cheapest = run.plans[1].objectives[Objective::resource];
  page.section(fmt::format(
      "No plan that places and rescues the same pods can cost less than {}{}.{}",
      Money(run.relative_prices).words(bound), has_catalog ? ", with the types that may be bought" : "",
      bound > 0 ? fmt::format(" The cheapest here is {} above that.", percent(cheapest / bound - 1)) : ""));
}

/// What packing today's nodes saves, and what other nodes add to that.
void add_ladder(Page& page, const RunSummary& run) {
  const PlanSummary* with = cheapest_plan(run, true);
  const PlanSummary* without = cheapest_plan(run, false);
  if (with == nullptr) return;
  const Money money(run.relative_prices);
  const PlanSummary& today = run.plans.at(0);
  const double largest = today.objectives[Objective::resource];
  Rows rows = {{"", "id", money.heading(), "saved", "", "nodes", "new", "moves"}};
  const auto add = [&](const char* name, const PlanSummary& plan) {
    rows.push_back({name, std::to_string(plan.id), money.cell(plan.objectives[Objective::resource], largest),
                    money.cell(price_saved_by(run, plan), largest), percent(saving_of(run, plan))});
    for (const int count : {plan.nodes, plan.purchase.value_or(Purchase{}).nodes, plan.moves})
      rows.back().push_back(std::to_string(count));
  };
  add("today", today);
  if (without != nullptr) add("the cheapest plan that adds no node", *without);
  add("the cheapest plan with new nodes", *with);
  page.section("What new nodes are worth:");
  page.table("lrrrrrrr", std::move(rows));
  page.line(without == nullptr ? "Every plan adds nodes, for pods that have no place on today's."
                               : "A plan that adds nodes needs a provider to be applied. `choose "
                                 "--no-new-nodes` passes those over.");
}

void add_baselines(Page& page, const RunSummary& run) {
  if (run.baselines.empty()) return;
  const double today = run.plans.at(0).objectives[Objective::resource];
  const Money money(run.relative_prices);
  Rows rows = {{"method", money.heading(), "nodes", "moves", "pending", "on fatal"}};
  for (const auto& [name, result] : run.baselines) {
    rows.push_back({name, money.cell(result.objectives[Objective::resource], today)});
    for (const int count : {result.nodes, result.moves, result.left_pending, result.left_on_fatal_nodes}) {
      rows.back().push_back(std::to_string(count));
    }
  }
  std::vector<PlanSummary> results(run.baselines.size());
  std::ranges::transform(run.baselines, results.begin(), &Baseline::result);
  if (std::ranges::any_of(results, adds_nodes)) insert_new_nodes(rows, results);
  page.section("Greedy methods, reimplemented under the same rules:");
  const std::string alignment = "l" + std::string(rows[0].size() - 1, 'r');
  page.table(alignment, std::move(rows));
}

}  // namespace

void add_savings_ladder(Page& page, const RunSummary& run) {
  run.sizing ? add_sizing_worth(page, run) : add_ladder(page, run);
}

void add_run_report(Page& page, const Snapshot& snapshot, const RunReader& reader) {
  const RunSummary& run = reader.summary();
  // The menu comes late, so that it is still on the screen at the end.
  add_accuracy(page, run);
  add_blockers(page, snapshot, run.blockers);
  add_front(page, reader);
  add_price_bound(page, run, !snapshot.catalog.empty());
  add_baselines(page, run);
  add_savings_ladder(page, run);
  add_what_if_notice(page, run.settings);
}

}  // namespace stowage

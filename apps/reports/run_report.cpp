#include "apps/reports/run_report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/reports/availability.hpp"
#include "apps/reports/blockers.hpp"
#include "apps/reports/inspection.hpp"
#include "apps/reports/plan_lines.hpp"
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
  Rows rows = {{""}, {"R"}, {"RMSE"}};
  for (const SurrogateAccuracy& each : run.accuracy) {
    rows[0].emplace_back(name_of(each.objective));
    rows[1].push_back(never_varied(each) ? "-" : fmt::format("{:.2f}", each.correlation));
    rows[2].push_back(figure(each.rmse));
  }
  page.section(
      "The surrogates, on evaluations that they had not seen. They only steer: plans' figures are exact.");
  page.table("l" + std::string(run.accuracy.size(), 'r'), std::move(rows));
}

void add_price_bound(Page& page, const RunSummary& run) {
  if (!run.price_bound || run.plans.size() < 2) return;
  const double bound = *run.price_bound;
  const double cheapest = run.plans[1].objectives[Objective::resource];
  page.section(fmt::format(
      "No plan that places and rescues the same pods can cost less than {}.{}", figure(bound),
      bound > 0 ? fmt::format(" The cheapest here is {} above that.", percent(cheapest / bound - 1)) : ""));
}

void add_baselines(Page& page, const RunSummary& run) {
  if (run.baselines.empty()) return;
  const double today = run.plans.at(0).objectives[Objective::resource];
  Rows rows = {{"method", "price", "nodes", "moves", "pending", "on fatal"}};
  for (const auto& [name, result] : run.baselines) {
    rows.push_back({name, figure(result.objectives[Objective::resource], today)});
    for (const int count : {result.nodes, result.moves, result.left_pending, result.left_on_fatal_nodes}) {
      rows.back().push_back(std::to_string(count));
    }
  }
  page.section("Greedy methods, reimplemented under the same rules:");
  page.table("lrrrrr", std::move(rows));
}

}  // namespace

void add_run_report(Page& page, const Snapshot& snapshot, const RunReader& reader) {
  const RunSummary& run = reader.summary();
  // The menu comes late, so that it is still on the screen at the end.
  add_accuracy(page, run);
  add_blockers(page, snapshot, run.blockers);
  add_front(page, reader);
  add_price_bound(page, run);
  add_baselines(page, run);
}

}  // namespace stowage

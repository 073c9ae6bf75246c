#include "apps/reports/plan_lines.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "apps/text/wording.hpp"
#include "base/phrases.hpp"
#include "optimizer/choose.hpp"

namespace stowage {
namespace {

using std::to_string;

Objectives largest_of(std::span<const PlanSummary> plans) {
  Objectives largest;
  for (const PlanSummary& plan : plans) {
    for (const Objective each : all_objectives) {
      largest[each] = std::max(largest[each], std::abs(plan.objectives[each]));
    }
  }
  return largest;
}

/// The strategies that choose each plan.
std::map<int, std::vector<std::string>> labels_of(const RunSummary& run) {
  std::map<int, std::vector<std::string>> labels;
  for (const auto& [name, weights] : strategies_of(run.settings))
    labels[choose(run, weights)].push_back(name);
  labels[0] = {"do nothing"};
  return labels;
}

}  // namespace

std::string_view price_unit(bool relative_prices) {
  return relative_prices ? "in relative units, as no node has a price" : "per hour";
}

std::string outline_of(const PlanSummary& plan) {
  return fmt::format("{} in {}, keeping {}", counted(plan.moves, "move"), counted(plan.waves, "wave"),
                     counted(plan.nodes, "node"));
}

void add_menu(Page& page, const RunSummary& run, std::span<const int> ids) {
  std::vector<PlanSummary> plans = {run.plans.at(0)};
  for (const int id : ids) {
    if (id != 0) plans.push_back(run.plans.at(id));
  }
  const Objectives largest = largest_of(plans);
  const double today = plans[0].objectives[Objective::resource];
  auto labels = labels_of(run);

  Rows rows = {{"id", "price", "saved", "nodes", "moves", "waves", "hot spots", "risk", "wishes", "pending",
                "on fatal", ""}};
  for (const PlanSummary& plan : plans) {
    const auto value = [&](Objective each) { return figure(plan.objectives[each], largest[each]); };
    const double saved = today > 0 ? 1 - plan.objectives[Objective::resource] / today : 0;
    rows.push_back({to_string(plan.id), value(Objective::resource), percent(saved), to_string(plan.nodes),
                    to_string(plan.moves), to_string(plan.waves), value(Objective::occupancy),
                    percent(1 - plan.objectives[Objective::health], 2),
                    percent(plan.objectives[Objective::quality]), to_string(plan.left_pending),
                    to_string(plan.left_on_fatal_nodes), fmt::to_string(fmt::join(labels[plan.id], ", "))});
  }
  page.gap();
  page.table("rrrrrrrrrrrl", std::move(rows));
  page.section(fmt::format(
      "Price is {}. Risk is the mean chance that a pod's node fails, and wishes the share of soft rules met. "
      "The last two columns count pods left Pending, and movable pods left on fatal nodes.",
      price_unit(run.relative_prices)));
}

void add_scores(Page& page, std::span<const PlanSummary> plans, bool with_ids) {
  const Objectives largest = largest_of(plans);
  Rows rows = {{"id", "nodes", "moves", "pending", "on fatal"}};
  rows[0].insert(rows[0].end(), objective_names.begin(), objective_names.end());
  for (const PlanSummary& plan : plans) {
    auto& cells = rows.emplace_back();
    for (const int count : {plan.id, plan.nodes, plan.moves, plan.left_pending, plan.left_on_fatal_nodes}) {
      cells.push_back(to_string(count));
    }
    for (const Objective each : all_objectives) cells.push_back(figure(plan.objectives[each], largest[each]));
  }
  if (!with_ids) {
    for (auto& cells : rows) cells.erase(cells.begin());
  }
  const std::string alignment(rows[0].size(), 'r');
  page.gap();
  page.table(alignment, std::move(rows));
}

}  // namespace stowage

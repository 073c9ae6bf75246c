#include "apps/reports/plan_lines.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "apps/reports/choice_report.hpp"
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

std::vector<PlanSummary> today_and(const RunSummary& run, std::span<const int> ids) {
  std::vector<PlanSummary> plans = {run.plans.at(0)};
  for (const int id : ids) {
    if (id != 0) plans.push_back(run.plans.at(id));
  }
  return plans;
}

}  // namespace

std::string outline_of(const PlanSummary& plan) {
  const std::string nodes = plan.purchase ? fmt::format("adding {} and ending with {}",
                                                        counted(plan.purchase->nodes, "node"), plan.nodes)
                                          : "keeping " + counted(plan.nodes, "node");
  return fmt::format("{} in {}, {}", counted(plan.moves, "move"), counted(plan.waves, "wave"), nodes);
}

double price_saved_by(const RunSummary& run, const PlanSummary& plan) {
  return run.plans.at(0).objectives[Objective::resource] - plan.objectives[Objective::resource];
}

bool adds_nodes(const PlanSummary& plan) { return plan.purchase.has_value(); }

const PlanSummary* cheapest_plan(const RunSummary& run, bool with_new_nodes) {
  const auto found = std::ranges::find_if(
      run.plans, [&](const PlanSummary& plan) { return plan.id > 0 && adds_nodes(plan) == with_new_nodes; });
  return found == run.plans.end() ? nullptr : &*found;
}

double saving_of(const RunSummary& run, const PlanSummary& plan) {
  const double today = run.plans.at(0).objectives[Objective::resource];
  return today > 0 ? 1 - plan.objectives[Objective::resource] / today : 0;
}

std::map<int, std::vector<std::string>> strategies_choosing(const RunSummary& run) {
  std::map<int, std::vector<std::string>> names;
  for (const std::string& name : strategy_names(run.settings)) {
    if (run.steady_basis || !is_steady(name, run.settings)) names[choose_by(run, name)].push_back(name);
  }
  return names;
}

int start_first_moves(const RunReader& run, int id) {
  const Settings& settings = run.summary().settings;
  if (!settings.allow.start_first && std::ranges::none_of(settings.lift, &Lift::start_first)) return 0;
  int total = 0;
  for (const auto& wave : run.steps(id).waves)
    total += static_cast<int>(std::ranges::count_if(wave, &PlanSteps::Step::start_first));
  return total;
}

void insert_new_nodes(Rows& rows, std::span<const PlanSummary> plans) {
  const auto at = std::ranges::find(rows[0], "nodes") - rows[0].begin() + 1;
  rows[0].insert(rows[0].begin() + at, "new");
  std::ranges::replace(rows[0], "on fatal", "fatal");
  for (std::size_t i = 0; i < plans.size(); ++i)
    rows[i + 1].insert(rows[i + 1].begin() + at, to_string(plans[i].purchase.value_or(Purchase{}).nodes));
}

void add_menu(Page& page, const RunSummary& run, std::span<const int> ids) {
  const std::vector<PlanSummary> plans = today_and(run, ids);
  const Objectives largest = largest_of(plans);
  auto labels = strategies_choosing(run);
  labels[0].insert(labels[0].begin(), "do nothing");

  const Money money(run.relative_prices);
  Rows rows = {{"id", money.heading(), "saved", "nodes", "moves", "waves", "down", "hot spots", "risk",
                "wishes", "pending", "on fatal", ""}};
  for (const PlanSummary& plan : plans) {
    rows.push_back({to_string(plan.id),
                    money.cell(plan.objectives[Objective::resource], largest[Objective::resource]),
                    percent(saving_of(run, plan)), to_string(plan.nodes), to_string(plan.moves),
                    to_string(plan.waves), plan.exposure ? to_string(plan.exposure->outages) : "-",
                    figure(plan.objectives[Objective::occupancy], largest[Objective::occupancy]),
                    percent(1 - plan.objectives[Objective::health], 2),
                    percent(plan.objectives[Objective::quality]), to_string(plan.left_pending),
                    to_string(plan.left_on_fatal_nodes), fmt::to_string(fmt::join(labels[plan.id], ", "))});
  }
  const bool buys = std::ranges::any_of(run.plans, adds_nodes);
  if (buys) insert_new_nodes(rows, plans);
  const std::string alignment = std::string(rows[0].size() - 1, 'r') + "l";
  page.gap();
  page.table(alignment, std::move(rows));
  page.section(
      fmt::format("{} {}. {}Down counts the workloads that are left without a Ready pod for a while. "
                  "Risk is the mean chance that a pod's node fails, and wishes the share of soft rules met. "
                  "The last two columns count pods left Pending, and movable pods left on fatal nodes.",
                  money.is_real() ? "Monthly is the price" : "Price is", money.unit(),
                  buys ? "Nodes counts those at the end, and new those that a plan adds. " : ""));
  add_limits(page, run);
}

void add_menu_losses(Page& page, const RunReader& run, std::span<const int> ids) {
  Rows rows = {{"plan"},
               {"moves that start the new pod first"},
               {"pods stranded by the worst loss of a node"},
               {"pods stranded by the worst loss of a zone"}};
  for (const PlanSummary& plan : today_and(run.summary(), ids)) {
    if (!plan.exposure) return;
    rows[0].push_back(to_string(plan.id));
    rows[1].push_back(to_string(start_first_moves(run, plan.id)));
    rows[2].push_back(to_string(plan.exposure->node.pods));
    rows[3].push_back(to_string(plan.exposure->zone.pods));
  }
  const std::string alignment = "l" + std::string(rows[0].size() - 1, 'r');
  page.gap();
  page.table(alignment, std::move(rows));
}

void add_scores(Page& page, std::span<const PlanSummary> plans, bool with_ids, std::optional<Money> money) {
  const Objectives largest = largest_of(plans);
  Rows rows = {{"id", "nodes", "moves", "pending", "on fatal"}};
  rows[0].insert(rows[0].end(), objective_names.begin(), objective_names.end());
  for (const PlanSummary& plan : plans) {
    auto& cells = rows.emplace_back();
    for (const int count : {plan.id, plan.nodes, plan.moves, plan.left_pending, plan.left_on_fatal_nodes}) {
      cells.push_back(to_string(count));
    }
    for (const Objective each : all_objectives) {
      if (each != Objective::resource) {
        cells.push_back(figure(plan.objectives[each], largest[each]));
      } else {
        cells.push_back(money ? money->cell(plan.objectives[each], largest[each]) : "-");
      }
    }
  }
  if (std::ranges::any_of(plans, adds_nodes)) insert_new_nodes(rows, plans);
  if (!with_ids) {
    for (auto& cells : rows) cells.erase(cells.begin());
  }
  const std::string alignment(rows[0].size(), 'r');
  page.gap();
  page.table(alignment, std::move(rows));
}

}  // namespace stowage

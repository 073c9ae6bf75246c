#include <fmt/format.h>

#include "apps/cli/command.hpp"
#include "apps/reports/availability.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/reports/run_report.hpp"
#include "apps/reports/sizing_report.hpp"
#include "apps/text/console.hpp"
#include "apps/text/json.hpp"
#include "formats/run/run_folder.hpp"

namespace stowage {
namespace {

void add_exposures(Page& page, const RunReader& reader) {
  Rows rows = {{"id", "start first", "down", "node lost", "zone lost", "least moves"}};
  for (const PlanSummary& plan : reader.summary().plans) {
    if (!plan.exposure) return;
    const auto& [outages, node, zone] = *plan.exposure;
    auto& cells = rows.emplace_back();
    for (const int count : {plan.id, start_first_moves(reader, plan.id), outages, node.pods, zone.pods})
      cells.push_back(std::to_string(count));
    cells.push_back(plan.least_moves ? std::to_string(*plan.least_moves) : "-");
  }
  page.gap();
  page.table("rrrrrr", std::move(rows));
  page.section(
      "These count the moves that start the new pod first, the workloads that go down, and the pods that the "
      "worst loss of one node, or of one zone, would strand afterwards. Least moves is a lower bound: no "
      "plan at that price or less moves fewer pods.");
  add_excused(page, reader.summary().excused);
}

std::string plans_text(const RunReader& reader) {
  const RunSummary& summary = reader.summary();
  Page page;
  const Money money(summary.relative_prices);
  add_scores(page, summary.plans, true, money);
  page.section(
      fmt::format("Plan 0 is \"do nothing\". Health, utilization and quality are best when high, and the "
                  "other objectives when low. Resource is the price {}. {}Pending and on fatal count the "
                  "pods that a plan leaves there.",
                  money.unit(),
                  cheapest_plan(summary, true) != nullptr ? "New counts the nodes that a plan adds. " : ""));
  add_exposures(page, reader);
  add_what_if_notice(page, summary.settings);
  return page.text();
}

Exit run_plans(const Arguments& arguments) {
  const RunReader reader(arguments.text("RUN"));
  const RunSummary& summary = reader.summary();
  if (summary.stop == RunSummary::Stop::interrupted) {
    print_warning("this run was interrupted; `stowage optimize --resume` may find better plans");
  }
  print_result(arguments.has("--json") ? plans_json(reader).text() : plans_text(reader));
  return Exit::done;
}

}  // namespace

Command plans_command() {
  return {.name = "plans",
          .summary = "List every plan of a run",
          .options = {run_argument, json_option},
          .run = run_plans};
}

}  // namespace stowage

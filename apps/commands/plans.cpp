#include <functional>

#include <fmt/format.h>

#include "apps/cli/command.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/text/console.hpp"
#include "apps/text/json.hpp"
#include "formats/run/run_folder.hpp"

namespace stowage {
namespace {

std::string plans_text(const RunSummary& summary) {
  Page page;
  add_scores(page, summary.plans, true);
  page.section(fmt::format(
      "Plan 0 is \"do nothing\". Health, utilization and quality are best when high, and the other "
      "objectives "
      "when low. Resource is the price {}. Pending and on fatal count the pods that a plan leaves there.",
      price_unit(summary.relative_prices)));
  return page.text();
}

Exit run_plans(const Arguments& arguments) {
  const RunReader reader(arguments.text("RUN"));
  const RunSummary& summary = reader.summary();
  if (summary.stop == RunSummary::Stop::interrupted) {
    print_warning("this run was interrupted; `stowage optimize --resume` may find better plans");
  }
  print_result(arguments.has("--json") ? Json::list(summary.plans, std::identity()).text()
                                       : plans_text(summary));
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

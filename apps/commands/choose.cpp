#include <fmt/format.h>

#include "apps/cli/output_guard.hpp"
#include "apps/reports/choice_report.hpp"
#include "apps/reports/sizing_report.hpp"
#include "apps/text/console.hpp"
#include "apps/workflows/chosen_plan.hpp"
#include "formats/plan/plan_file.hpp"

namespace stowage {
namespace {

Exit run_choose(const Arguments& arguments) {
  const RunReader reader(arguments.text("RUN"));
  ChosenPlan chosen = choose_as_asked(arguments, reader);
  const std::string& output = arguments.text("--output");
  Page page;
  add_chosen_plan(page, reader, chosen);
  add_what_if_notice(page, chosen.run.settings);
  if (chosen.steady) add_steady_account(page, chosen.considered);
  if (is_standard_output(output)) {
    print_result(plan_json(std::move(chosen.plan)));
    print_aside(page.text());
  } else {
    write_plan(output, std::move(chosen.plan));
    page.section(fmt::format("Wrote {}.", output));
    print_result(page.text());
  }
  return Exit::done;
}

}  // namespace

Command choose_command() {
  std::vector<Option> options = choosing_options();
  options.insert(
      options.begin(),
      {run_argument,
       {.name = "--output",
        .value = "PLAN",
        .help = "The file to write, or - for standard output",
        .required = true,
        .letter = 'o',
        .formats = {
            plan_formats.extensions,
            "To read or share a plan, use `stowage report`, whose page also exports the moves as CSV"}}});
  return {.name = "choose",
          .summary = "Pick one plan of a run and export it",
          .options = options,
          .exclusive = {ways_to_choose},
          .run = run_choose};
}

}  // namespace stowage

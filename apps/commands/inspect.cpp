#include "planner/inspect.hpp"

#include <cstdint>

#include "apps/options/sizing_options.hpp"
#include "apps/reports/bill_report.hpp"
#include "apps/reports/inspection.hpp"
#include "apps/text/console.hpp"
#include "sizing/bill.hpp"

namespace stowage {
namespace {

Exit run_inspect(const Arguments& arguments) {
  Usage usage;
  Inputs inputs = load_inputs_and_usage(arguments, usage, forecast_window);
  add_forecast(arguments, usage, inputs);
  const Settings settings = inputs.settings();
  const Bill bill = bill_of(inputs.snapshot, settings, usage, arguments.text_or_empty("--cost-by"));
  const Inspection found = inspect(inputs.snapshot, settings);
  for (const std::string& warning : found.warnings) print_warning(warning);
  const Money money(found.relative_prices);
  if (arguments.has("--json")) {
    Json json = inspection_json(inputs.snapshot, settings, found, inputs.forecast);
    json.add("cost", bill_json(bill, money));
    print_result(json.text());
  } else {
    Page page = inspection_text(inputs.snapshot, settings, found, inputs.forecast);
    add_bill(page, bill, money, arguments.has("--cost-by") ? SIZE_MAX : 10);
    print_result(page.text());
  }
  free_at_exit(std::move(inputs.snapshot));
  return Exit::done;
}

}  // namespace

Command inspect_command() {
  return {.name = "inspect",
          .summary = "Say what a snapshot holds, how it scores, who pays, and what keeps pods in place",
          .options = with_input_options({cost_by_option, json_option}),
          .run = run_inspect};
}

}  // namespace stowage

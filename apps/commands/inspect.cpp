#include "planner/inspect.hpp"

#include "apps/options/inputs.hpp"
#include "apps/reports/inspection.hpp"
#include "apps/text/console.hpp"

namespace stowage {
namespace {

Exit run_inspect(const Arguments& arguments) {
  Inputs inputs = load_inputs(arguments);
  const Settings settings = inputs.settings();
  const Inspection found = inspect(inputs.snapshot, settings);
  for (const std::string& warning : found.warnings) print_warning(warning);
  const auto report = arguments.has("--json") ? inspection_json : inspection_text;
  print_result(report(inputs.snapshot, settings, found, inputs.forecast));
  free_at_exit(std::move(inputs.snapshot));
  return Exit::done;
}

}  // namespace

Command inspect_command() {
  return {.name = "inspect",
          .summary = "Say what a snapshot holds, how it scores, and what keeps pods in place",
          .options = with_input_options({json_option}),
          .run = run_inspect};
}

}  // namespace stowage

#include "apps/workflows/run_input.hpp"

#include "apps/options/sizing_options.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/text/console.hpp"
#include "cluster/input_error.hpp"
#include "models/assumed_sizes.hpp"
#include "sizing/bill.hpp"
#include "sizing/savings.hpp"

namespace stowage {

RunInput load_run_input(const Arguments& arguments, const SearchOptions& options) {
  const bool advised = arguments.has("--rightsize");
  SizedInputs sized;
  if (advised) {
    sized = load_and_advise(arguments);
  } else {
    refuse_sizing_options(arguments);
    sized.inputs = load_inputs_and_usage(arguments, sized.usage, forecast_window);
  }
  Inputs& inputs = sized.inputs;
  if (inputs.snapshot.nodes.empty())
    throw InputError("the snapshot has no nodes, so there is nothing to optimize");
  add_forecast(arguments, sized.usage, inputs);
  Settings settings = options.applied_to(inputs.settings());
  if (advised && !settings.what_if.empty())
    throw InputError("give either --rightsize or a config's what_if, and not both");
  RunInput input{
      .forecast = std::move(inputs.forecast),
      .bill = bill_of(inputs.snapshot, settings, sized.usage, arguments.text_or_empty("--cost-by")),
      .gains = gains_of(sized.advice)};
  for (const SizingWorth::Gain& gain : input.gains) settings.what_if.push_back({gain.workload, gain.advised});
  if (advised && input.gains.empty())
    print_warning("no pod's size should change, so this is an ordinary run; `stowage rightsize` says why");
  if (!settings.what_if.empty()) input.as_it_is = inputs.snapshot;
  input.search = {with_assumed_sizes(std::move(inputs.snapshot), settings), settings, options.threads()};
  return input;
}

std::optional<SizingWorth> worth_without_new_sizes(const RunInput& input, const RunControl& control) {
  if (!input.as_it_is) return std::nullopt;
  Settings settings = input.search.settings;
  settings.what_if.clear();
  RunControl first{
      .threads = control.threads, .stop = control.stop, .report_progress = control.report_progress};
  if (const auto now = std::chrono::steady_clock::now(); control.deadline)
    first.deadline = now + (*control.deadline - now) / 2;
  const RunSummary run = optimize(*input.as_it_is, settings, first).summary;
  const auto price_of = [](const PlanSummary* plan) {
    return plan == nullptr ? std::nullopt : std::optional(plan->objectives[Objective::resource]);
  };
  // The front follows "do nothing", cheapest first.
  const bool may_buy = !input.as_it_is->catalog.empty() && run.plans.size() > 1;
  return SizingWorth{price_of(cheapest_plan(run, false)), price_of(may_buy ? &run.plans[1] : nullptr),
                     input.gains};
}

}  // namespace stowage

#include "apps/workflows/scheduling_run.hpp"

#include <functional>

#include <fmt/format.h>

#include "apps/cli/output_guard.hpp"
#include "apps/reports/availability.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/plan/plan_file.hpp"
#include "models/assumed_sizes.hpp"
#include "planner/survey.hpp"
#include "planner/verify.hpp"

namespace stowage {

std::vector<Option> with_scheduling_options(std::vector<Option> own) {
  own.push_back(plan_output_option);
  own.push_back(
      {"--plan", "CHOSEN_PLAN",
       "The chosen plan as guidance, applied or not: its released nodes come last, its moves keep their "
       "room, and its limits apply"});
  own.push_back({.name = "--after",
                 .value = "EARLIER_PLAN",
                 .help = "Start from the cluster that this plan leaves. Repeat it for several, in order",
                 .repeats = true});
  own.push_back(json_option);
  return with_input_options(std::move(own));
}

Snapshot cluster_left_by(Snapshot snapshot, const Plan& plan) {
  const bool relative = has_relative_prices(snapshot);
  snapshot = after(std::move(snapshot), plan);
  if (relative) {
    for (Node& node : snapshot.nodes) node.price.reset();
  }
  return snapshot;
}

SchedulingInputs load_scheduling_inputs(const Arguments& arguments) {
  std::optional<Plan> guide;
  if (arguments.has("--plan")) guide = read_plan(arguments.text("--plan"));
  std::vector<Plan> earlier;
  for (const std::string& file : arguments.all("--after")) earlier.push_back(read_plan(file));

  // What an operator allowed for one plan is no licence for the next.
  Settings inherited = guide ? guide->settings.value_or(Settings{}) : Settings{};
  inherited.allow = {};
  inherited.lift = {};
  inherited.what_if = {};
  Inputs inputs = load_inputs(arguments, inherited);
  if (const std::string awaited = guide ? sizes_awaited_by(*guide, inputs.snapshot) : ""; !awaited.empty())
    throw InputError({arguments.text("--plan")}, "cannot guide: " + awaited);
  if (inherited.forecast.from_usage && inputs.snapshot.forecast.empty())
    print_warning("the chosen plan was made with measured usage, but none is given, so loads are requests");
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    const Verdict verdict =
        verify(inputs.snapshot, inputs.settings(earlier[i].settings.value_or(inherited)), earlier[i]);
    if (verdict.violation) {
      throw InputError(
          {arguments.all("--after")[i]},
          fmt::format("breaks the rule \"{}\": {}", verdict.violation->rule, verdict.violation->message));
    }
    inputs.snapshot = cluster_left_by(std::move(inputs.snapshot), earlier[i]);
  }
  Settings settings = inputs.settings(inherited);
  if (settings.queues.empty()) settings.queues = inherited.queues;
  if (settings.partitions == PartitionSettings{}) settings.partitions = inherited.partitions;
  if (settings.own_queue_label.empty()) settings.own_queue_label = inherited.own_queue_label;
  return {std::move(inputs.snapshot), std::move(settings), std::move(guide)};
}

void deliver_plan(const Arguments& arguments, Plan plan, Page page, const Json& json) {
  const std::string output = arguments.text_or_empty("--output");
  if (arguments.has("--json") && is_standard_output(output))
    throw InputError("--json and -o - would both write to standard output");
  if (is_standard_output(output)) {
    print_result(plan_json(std::move(plan)));
    print_aside(page.text());
    return;
  }
  if (!output.empty()) write_plan(output, std::move(plan));
  page.section(output.empty() ? "Nothing was written; -o PLAN writes the plan."
                              : fmt::format("Wrote {}.", output));
  print_result(arguments.has("--json") ? json.text() : page.text());
}

void deliver(const Arguments& arguments, Scheduled result, Page page, Json json) {
  for (const std::string& warning : result.warnings) print_warning(warning);
  if (!result.reopened.empty()) {
    page.section(fmt::format("Nothing else had room, so it uses {} that the chosen plan releases: {}.",
                             counted(std::ssize(result.reopened), "node"), some_of(result.reopened, 10)));
  }
  if (!result.plan.waves.empty()) add_availability(page, result.plan);
  json.add("moves", result.summary.moves);
  json.add("waves", result.summary.waves);
  json.add("reopened", Json::list(result.reopened, std::identity()));
  json.add("warnings", Json::list(result.warnings, std::identity()));
  add_availability(json, result.plan);
  deliver_plan(arguments, std::move(result.plan), std::move(page), json);
}

Json obstacles_json(const std::vector<Obstacle>& obstacles) {
  return Json::list(obstacles, [](const Obstacle& each) {
    return Json::object({{"rule", each.rule}, {"reason", each.reason}, {"nodes", each.nodes}});
  });
}

}  // namespace stowage

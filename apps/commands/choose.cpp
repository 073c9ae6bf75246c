#include "optimizer/choose.hpp"

#include <fmt/format.h>

#include "apps/cli/command.hpp"
#include "apps/options/search_options.hpp"
#include "apps/reports/availability.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/config.hpp"
#include "formats/plan/plan_file.hpp"
#include "formats/run/run_folder.hpp"

namespace stowage {
namespace {

struct Choice {
  int id = 0;
  std::string grounds;  ///< Follows "Chose plan 3".
};

Choice by_id(const RunSummary& summary, int id, std::optional<int> max_moves) {
  if (max_moves && summary.plans[id].moves > *max_moves) {
    throw InputError(
        fmt::format("plan {} has {}, more than --max-moves", id, counted(summary.plans[id].moves, "move")));
  }
  return {id, "by its id"};
}

Choice choice_of(const Arguments& arguments, const RunSummary& summary) {
  const auto max_moves = arguments.count("--max-moves");
  if (const auto id = arguments.count("--id", 0, static_cast<int>(summary.plans.size()) - 1)) {
    return by_id(summary, *id, max_moves);
  }
  Choice choice;
  if (arguments.has("--weights")) {
    choice = {choose(summary, parse_weights(arguments.text("--weights")), max_moves), "by the weights given"};
  } else {
    const std::string name(arguments.has("--strategy") ? arguments.text("--strategy") : default_strategy);
    choice = {choose(summary, strategy_named(name, summary.settings), max_moves), "by the strategy " + name};
  }
  if (choice.id == 0) {
    print_warning(max_moves ? fmt::format("no plan has at most {}, so this one does nothing",
                                          counted(*max_moves, "move"))
                            : "the run has no plans, so this one does nothing");
    choice.grounds = "for want of another";
  }
  return choice;
}

Exit run_choose(const Arguments& arguments) {
  const RunReader reader(arguments.text("RUN"));
  RunSummary summary = reader.summary();
  if (arguments.has("--config")) {
    for (const auto& [name, weights] : read_config(arguments.text("--config")).strategies) {
      summary.settings.strategies[name] = weights;
    }
  }
  const Choice choice = choice_of(arguments, summary);
  const std::string& output = arguments.text("--output");
  Plan plan = reader.plan(choice.id);

  Page page;
  page.line(
      fmt::format("Chose plan {} {}: {}.", choice.id, choice.grounds, outline_of(summary.plans[choice.id])));
  add_menu(page, summary, std::array{choice.id});
  if (!plan.cleanup.empty()) {
    page.line(fmt::format("It first clears {}.", counted(std::ssize(plan.cleanup), "stuck pod")));
  }
  add_availability(page, plan);
  if (output == "-" || output == "/dev/stdout") {
    print_result(plan_json(std::move(plan)));
    print_aside(page.text());
  } else {
    write_plan(output, std::move(plan));
    page.section(fmt::format("Wrote {}.", output));
    print_result(page.text());
  }
  return Exit::done;
}

}  // namespace

Command choose_command() {
  return {.name = "choose",
          .summary = "Pick one plan of a run and export it",
          .options = {run_argument,
                      {.name = "--output",
                       .value = "PLAN",
                       .help = "The file to write, or - for standard output",
                       .required = true,
                       .letter = 'o'},
                      {"--id", "N", "This plan. 0 is \"do nothing\""},
                      {.name = "--strategy",
                       .value = "NAME",
                       .help = "balanced (the default), cheapest, safest, gentlest, or a config's own",
                       .usual_values = preset_names()},
                      {"--weights", "NAME=W,...",
                       "Weights by objective, such as resource=3,loss=1. The rest are 0"},
                      {"--max-moves", "N", "Consider only plans with at most so many moves"},
                      {"--config", "FILE", "A config whose strategies are added to the run's"}},
          .exclusive = {{"--id", "--strategy", "--weights"}},
          .run = run_choose};
}

}  // namespace stowage

#include "live/apply.hpp"

#include <algorithm>
#include <iostream>

#include <poll.h>
#include <unistd.h>

#include "apps/cli/interruption.hpp"
#include "apps/options/apply_options.hpp"
#include "apps/options/inputs.hpp"
#include "apps/options/node_files.hpp"
#include "apps/options/pacing_options.hpp"
#include "apps/reports/apply_report.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/choices.hpp"
#include "formats/plan/plan_file.hpp"
#include "formats/prices/price_files.hpp"
#include "formats/usage/windowed_reader.hpp"
#include "statistics/forecast/forecast.hpp"

namespace stowage {
namespace {

/// Ctrl-C at the prompt is a no.
bool confirmed(std::string_view question, const std::atomic<bool>& stop) {
  print_aside(std::string(question) + " [y/N] ");
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 200) <= 0;) {
    if (stop) return false;
  }
  std::string answer;
  if (!std::getline(std::cin, answer))
    print_aside("\nThere is no answer on standard input; --yes goes ahead without asking.\n");
  answer = lower_case(trimmed(answer));
  return answer == "y" || answer == "yes";
}

/// Files are read once, and what they give is copied to each fresh snapshot.
std::function<void(Snapshot&)> enricher(const Arguments& arguments, const Settings& settings) {
  std::vector<UsageFile> files;
  for (const std::string& text : arguments.all("--usage")) files.push_back(UsageFile::named(text));
  auto first = std::make_shared<std::optional<Snapshot>>();
  return [&arguments, settings, files, first](Snapshot& snapshot) {
    if (!*first) {
      std::vector<std::string> warnings;
      load_health_files(arguments, settings, snapshot, warnings);
      if (arguments.has("--catalog"))
        price_nodes(snapshot, settings, {.catalog = arguments.text("--catalog")}, warnings);
      const Usage usage =
          read_usage_within(forecast_window(snapshot, settings), snapshot, {}, files, warnings);
      for (const std::string& warning : warnings) print_warning(warning);
      if (!usage.empty()) forecast_usage(snapshot, usage, settings);
      *first = Snapshot{.nodes = snapshot.nodes, .forecast = snapshot.forecast, .alerts = snapshot.alerts};
      (*first)->catalog = snapshot.catalog;
    }
    snapshot.catalog = (*first)->catalog;
    snapshot.forecast = (*first)->forecast;
    snapshot.alerts = (*first)->alerts;
    for (Node& node : snapshot.nodes) {
      const auto known = (*first)->find_node(node.name);
      if (!known) continue;
      node.signals = (*first)->nodes[*known].signals;
      node.alerts = (*first)->nodes[*known].alerts;
    }
  };
}

Exit run_apply(const Arguments& arguments) {
  ApplyOptions options = apply_options_of(arguments);
  options.provider = provider_options_of(arguments);
  const std::atomic<bool>& stop = catch_interruptions();
  const bool json = arguments.has("--json");
  if (arguments.has("--abort")) {
    if (!arguments.has("--yes") && isatty(STDIN_FILENO) != 0 &&
        !confirmed(arguments.has("--provider")
                       ? "Remove Stowage's gates, cordons, admission configuration and unused new nodes?"
                       : "Remove Stowage's gates, cordons and admission configuration?",
                   stop))
      return Exit::negative_verdict;
    try {
      std::vector<std::string> lines;
      options.warn = print_warning;
      options.report_progress = [&](const std::string& line) { lines.push_back(line); };
      const AbortReport report = abort_apply(options);
      print_result(json ? abort_report_json(report) : abort_report_text(report, lines));
      const bool settled =
          report.detached.empty() && report.not_removed.empty() &&
          std::ranges::count(report.added, AddedNode::State::unsettled, &AddedNode::state) == 0;
      return settled ? Exit::done : Exit::negative_verdict;
    } catch (const ApiError& error) {
      if (error.status() != 409) throw;
      print_error(error.what());
      return Exit::negative_verdict;
    }
  }

  if (!arguments.has("PLAN")) throw InputError("apply needs a PLAN, or --abort");
  read_pacing(arguments, options);
  Plan plan = read_plan(arguments.text("PLAN"));
  if (arguments.has("--allow"))
    plan.settings = Inputs{.allow = allowances_of(arguments)}.settings(plan.settings.value_or(Settings{}));
  options.dry_run = arguments.has("--dry-run");
  options.resume = arguments.has("--resume");
  options.force_cleanup = arguments.has("--force-cleanup");
  options.stop = &stop;
  options.enrich = enricher(arguments, plan.settings.value_or(Settings{}));
  options.warn = print_warning;
  options.report_progress = [](const std::string& line) { print_aside(printable(line) + "\n"); };
  options.approve = [&](const ApplyPreview& preview) {
    (options.dry_run && !json ? print_result
                              : static_cast<void (*)(std::string_view)>(print_aside))(preview_text(preview));
    return options.dry_run || arguments.has("--yes") || confirmed("Go ahead?", stop);
  };
  const ApplyReport report = apply_plan(plan, options);
  print_result(json ? apply_report_json(report) : apply_report_text(report));
  const bool well =
      report.outcome == ApplyReport::Outcome::done || report.outcome == ApplyReport::Outcome::dry_run;
  return well && report.left.empty() && report.not_removed.empty() ? Exit::done : Exit::negative_verdict;
}

}  // namespace

Command apply_command() {
  std::vector<Option> options = {
      {"PLAN", "", "The plan to carry out"},
      {.name = "--yes", .help = "Go ahead without asking", .letter = 'y'},
      {"--dry-run", "", "Verify the plan against the cluster and show it, but change nothing"},
      {"--resume", "", "Carry on an apply of this plan that stopped or was killed"},
      {"--abort", "", "Remove our gates, cordons and marks, and settle detached pods. It needs no plan"},
      {"--force-cleanup", "", "Force-delete the stuck pods that the plan lists"},
      {.name = "--usage",
       .value = "[RESOURCE=]FILE",
       .help = "The usage that the plan was made with, to check its load ceilings",
       .repeats = true},
      {"--catalog", "FILE", "Instance types, for a plan that names its new nodes' types but not their sizes"},
      {.name = "--allow",
       .value = "REASON,...",
       .help = "Lift these holds beside those that the plan's settings lift, as for a plan that has none",
       .repeats = true,
       .usual_values = allowance_names()},
      json_option};
  for (const auto& more : {pacing_options(), provider_options(), health_file_options(), apply_options()})
    options.insert(options.end(), more.begin(), more.end());
  return {.name = "apply",
          .summary = "Carry a plan out on a live cluster, steering each pod to its node",
          .options = std::move(options),
          .exclusive = {{"--dry-run", "--resume", "--abort"}, {"--steering", "--no-steering"}},
          .run = run_apply};
}

}  // namespace stowage

#include "optimizer/optimize.hpp"

#include <algorithm>
#include <filesystem>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "apps/cli/interruption.hpp"
#include "apps/options/fleet_options.hpp"
#include "apps/options/inputs.hpp"
#include "apps/options/search_options.hpp"
#include "apps/options/sizing_options.hpp"
#include "apps/reports/choice_report.hpp"
#include "apps/reports/fleet_report.hpp"
#include "apps/reports/forecast_report.hpp"
#include "apps/reports/run_report.hpp"
#include "apps/text/console.hpp"
#include "apps/text/progress.hpp"
#include "apps/text/shell_line.hpp"
#include "apps/workflows/profile_advice.hpp"
#include "apps/workflows/run_input.hpp"
#include "base/parallel.hpp"
#include "cluster/input_error.hpp"
#include "formats/output/descriptor.hpp"
#include "formats/output/write_file.hpp"
#include "formats/run/run_folder.hpp"
#include "optimizer/choose.hpp"
#include "optimizer/ranks/follower.hpp"
#include "optimizer/ranks/leader.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

using Clock = std::chrono::steady_clock;

Opening opening_of(const Arguments& arguments) {
  if (arguments.has("--resume")) return Opening::resume;
  return arguments.has("--overwrite") ? Opening::overwrite : Opening::create;
}

std::optional<Run> earlier_run(const Arguments& arguments) {
  if (!arguments.has("--start-from")) return std::nullopt;
  const RunReader reader(arguments.text("--start-from"));
  Run run{reader.summary(), reader.roster()};
  for (const PlanSummary& plan : run.summary.plans) run.steps.push_back(reader.steps(plan.id));
  return run;
}

struct RunReport {
  Page page;
  Json json;
};

void add_next_steps(Page& page, const Arguments& arguments, const RunReader& reader) {
  if (reader.resumable()) {
    std::vector<std::string> words = arguments.words;
    std::erase(words, "--overwrite");
    if (!arguments.has("--resume")) words.insert(words.begin() + 2, "--resume");
    page.section("To carry the search on:");
    page.command(shell_line(words));
  }
  const std::string& program = arguments.words[0];
  const std::string& given = arguments.text("--output");
  const std::string folder = given.starts_with('-') ? "./" + given : given;
  page.section("Next, list all the plans, or export one by --strategy, --id or --weights:");
  page.command(shell_line({program, "plans", folder}));
  const std::string strategy = default_strategy_of(RunReader(given).summary().settings);
  page.command(shell_line({program, "choose", folder, "--strategy", strategy, "-o", "plan.json"}));
}

RunReport report_of(const Arguments& arguments, const RankInput& input, const ForecastReport& forecast,
                    bool has_time) {
  const RunReader reader(arguments.text("--output"));
  const RunSummary& run = reader.summary();
  warn_of_hourly_limit(run);
  // The front follows "do nothing", cheapest first.
  const ProfileAdvice prices{
      .today = run.plans.at(0).objectives[Objective::resource],
      .cheapest = run.plans.at(run.plans.size() > 1 ? 1 : 0).objectives[Objective::resource]};
  const ProfileAdvice advice = advise_profile(input.snapshot, input.settings, run.blockers, prices,
                                              has_time && run.stop != RunSummary::Stop::interrupted);
  RunReport report;
  if (arguments.has("--json")) {
    report.json = run_json(reader);
    report.json.add("run", arguments.text("--output"));
    report.json.add("usage", usage_json(forecast, false));
    add_advice(report.json, advice);
  } else {
    add_usage_counts(report.page, forecast);
    add_run_report(report.page, input.snapshot, reader);
    if (run.evaluations == 0 && run.stop == RunSummary::Stop::finished) {
      report.page.section(
          "These are an earlier run's plans, mended, as little has changed. Leave out --start-from for a "
          "whole search.");
    }
    add_advice(report.page, advice);
    add_next_steps(report.page, arguments, reader);
  }
  return report;
}

/// Drops what is written to standard error while it lives.
class Hush {
 public:
  Hush() {
    const Descriptor nowhere(open("/dev/null", O_WRONLY));
    dup2(nowhere.number(), STDERR_FILENO);
  }
  ~Hush() { dup2(kept_.number(), STDERR_FILENO); }

 private:
  Descriptor kept_{dup(STDERR_FILENO)};
};

RankInput read_as_follower(const Arguments& arguments) {
  const Hush hush;  // Rank 0 gives the same warnings.
  RankInput input = load_run_input(arguments, SearchOptions(arguments)).search;
  // Launchers signal every rank. This one must live to hand in its tasks, and stops when rank 0 says so.
  catch_interruptions();
  return input;
}

/// Only rank 0 has a report.
std::optional<RunReport> optimize_one(const Arguments& arguments, Clock::time_point start) {
  const Launch launch = find_launch();
  if (launch.rank > 0) {
    follow(launch, [&] { return read_as_follower(arguments); });
    // The job's status is rank 0's. A failure here could have rank 0 killed before it has said why.
    return std::nullopt;
  }
  std::optional<Leader> leader;
  if (launch.size > 1) leader.emplace(launch);

  const SearchOptions options(arguments);
  RunInput loaded = load_run_input(arguments, options);
  RankInput& input = loaded.search;
  const Snapshot& snapshot = input.snapshot;
  const Settings& settings = input.settings;
  if (leader) leader->gather(snapshot, settings, input.threads);

  const std::string& folder = arguments.text("--output");
  const auto for_advice = time_for_advice(snapshot, settings, arguments.duration("--time-limit"));
  const bool has_time = for_advice.has_value();
  // It may be the very run that this one replaces.
  const std::optional<Run> earlier = earlier_run(arguments);
  RunWriter writer(folder, opening_of(arguments), snapshot);
  if (writer.finished()) {
    const RunReader finished(folder);
    if (finished.summary().settings != settings) {
      throw InputError({folder},
                       "holds a run that finished under other settings; replace it with --overwrite, "
                       "or give another folder");
    }
    // It has finished only if all of it is still there.
    finished.snapshot();
    finished.plan(finished.summary().plans.back().id);
    print_aside("This run had already finished.\n");
  } else {
    if (usable_threads(input.threads) > 1) writer.encode_in_background();
    ProgressDisplay display(start, Money(has_relative_prices(snapshot)));
    RunControl control = options.control(start, snapshot, display);
    if (earlier) control.start_from = &*earlier;
    if (control.deadline && for_advice) *control.deadline -= *for_advice;
    control.resume_from = writer.checkpoint().value_or("");
    if (arguments.has("--resume")) {
      print_aside(control.resume_from.empty()
                      ? "There is no checkpoint to carry on from, so the search starts afresh.\n"
                      : "Resuming from the checkpoint.\n");
    }
    control.stop = &catch_interruptions();
    control.save_checkpoint = [&](std::string_view bytes) { writer.write_checkpoint(bytes); };
    std::optional<SizingWorth> worth = worth_without_new_sizes(loaded, control);
    Run run =
        leader ? optimize_on(*leader, snapshot, settings, control) : optimize(snapshot, settings, control);
    run.summary.sizing = std::move(worth);
    run.summary.bill = std::move(loaded.bill);
    writer.write(run);
    display.clear();
    if (leader) {
      print_aside(fmt::format("{} ranks had {} threads in all. Tasks by rank: {}.\n", launch.size,
                              leader->count(), fmt::join(leader->tasks_done(), ", ")));
    }
  }
  RunReport report = report_of(arguments, input, loaded.forecast, has_time);
  free_at_exit(std::move(input.snapshot));
  return report;
}

/// Plans the best clusters one after another, each into its own folder and with an equal part of any time
/// left.
Exit optimize_fleet(const Arguments& arguments, Clock::time_point start) {
  if (find_launch().size > 1)
    throw InputError("--cluster does not work under MPI; start one job for each cluster");
  std::vector<ClusterStanding> best = load_fleet(arguments).standings();
  Page page;
  add_standings(page, best);
  Json json = Json::object({{"clusters", standings_json(best)}});
  Json runs = Json::object();
  std::erase_if(best,
                [](const ClusterStanding& each) { return each.grade == Grade::fatal || each.nodes == 0; });
  best.resize(std::min<std::size_t>(best.size(),
                                    arguments.count("--best", 1).value_or(static_cast<int>(best.size()))));
  if (best.empty()) page.section("Every cluster is fatal, so none is planned.");
  if (!arguments.has("--json")) print_result(page.text());
  const std::filesystem::path folder = arguments.text("--output");
  make_folder(folder);
  for (std::size_t i = 0; i < best.size() && !catch_interruptions(); ++i) {
    Arguments own = arguments_for(arguments, best[i].name);
    own.values["--output"] = {folder / best[i].name};
    if (arguments.has("--start-from")) {
      // A cluster that was not among the best last time has no run there.
      const std::filesystem::path runs_then = arguments.text("--start-from");
      own.values["--start-from"] = {runs_then / best[i].name};
      if (is_directory(runs_then) && !exists(runs_then / best[i].name)) own.values.erase("--start-from");
    }
    if (const auto limit = arguments.duration("--time-limit")) {
      const double left = (*limit - (Clock::now() - start)).count();
      own.values["--time-limit"] = {
          fmt::format("{:.3f}", std::max(left / static_cast<double>(best.size() - i), 0.001))};
    }
    (arguments.has("--json") ? print_aside : print_result)(fmt::format("\nCluster {}\n\n", best[i].name));
    RunReport report = optimize_one(own, Clock::now()).value();
    print_result(report.page.text());
    runs.add(best[i].name, std::move(report.json));
  }
  json.add("runs", std::move(runs));
  if (arguments.has("--json")) print_result(json.text());
  return best.empty() ? Exit::negative_verdict : Exit::done;
}

Exit run_optimize(const Arguments& arguments) {
  const Clock::time_point start = Clock::now();
  if (arguments.has("--cluster") == arguments.has("SNAPSHOT"))
    throw InputError("optimize needs either a SNAPSHOT or --cluster NAME=SNAPSHOT");
  if (arguments.has("--cluster")) return optimize_fleet(arguments, start);
  if (arguments.has("--best"))
    throw InputError("--best needs a fleet: give each cluster as --cluster NAME=SNAPSHOT");
  if (const auto report = optimize_one(arguments, start))
    print_result(arguments.has("--json") ? report->json.text() : report->page.text());
  return Exit::done;
}

}  // namespace

Command optimize_command() {
  Command command{
      .name = "optimize",
      .summary = "Search for a front of legal plans, and store it as a run",
      .options = with_input_options(with_search_options(with_sizing_options(
          {{.name = "--output",
            .value = "RUN",
            .help = "The folder to write",
            .required = true,
            .letter = 'o'},
           {"--resume", "", "Carry on the run in RUN, given the same input and settings"},
           {"--overwrite", "", "Replace the run in RUN"},
           {"--start-from", "RUN", "Mend the plans of an earlier run, and search only if much has changed"},
           cluster_option,
           {"--best", "K", "Of a fleet, plan only the K best clusters, each into RUN/NAME"},
           json_option,
           cost_by_option,
           {"--rightsize", "",
            "Plan a what-if on the sizes that `rightsize` advises, and show what they are worth"}}))),
      .exclusive = {{"--resume", "--overwrite"}},
      .run = run_optimize};
  command.options.front().required = false;
  return command;
}

}  // namespace stowage

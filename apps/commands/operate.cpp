#include "service/operate/operate.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/cli/interruption.hpp"
#include "apps/options/apply_options.hpp"
#include "apps/options/inputs.hpp"
#include "apps/options/loop_options.hpp"
#include "apps/options/measuring_options.hpp"
#include "apps/options/node_files.hpp"
#include "apps/options/server_options.hpp"
#include "apps/page/console.hpp"
#include "apps/reports/round_report.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/input/environment.hpp"
#include "live/apply/patient_api.hpp"
#include "service/api/documents.hpp"
#include "service/api/routes.hpp"
#include "service/operate/annotations.hpp"
#include "service/operate/succession.hpp"

namespace stowage {
namespace {

/// A pod's host name is its own name, unless its spec says otherwise.
std::string own_pod_name() {
  const std::string name = environment_variable("POD_NAME");
  const std::string space = environment_variable("POD_NAMESPACE");
  if (name.empty()) return environment_variable("HOSTNAME");
  return space.empty() ? name : fmt::format("{}/{}", space, name);
}

service::ServicePolicy operating_policy_of(const Arguments& arguments) {
  service::LoopPolicy loop = loop_policy_of(arguments);
  loop.only_advises = !arguments.has("--yes") && !arguments.has("--await-approval");
  loop.interval = arguments.duration("--interval").value_or(loop.interval);
  loop.threads = arguments.count("--threads", 1).value_or(0);
  // Its rounds see to recovery themselves.
  return {.upkeep_interval = std::chrono::days(365),
          .plan_expiry = arguments.duration("--plan-expiry").value_or(std::chrono::hours(1)),
          .auto_apply = arguments.has("--yes"),
          .loop = std::move(loop),
          .keep = arguments.duration("--keep")};
}

service::OperateOptions operate_options_of(const Arguments& arguments) {
  service::OperateOptions options{.settings = load_live_settings(arguments),
                                  .once = arguments.has("--once"),
                                  .apply = apply_options_of(arguments),
                                  .measured = measuring_of(arguments),
                                  .prometheus_access = prometheus_access_of(arguments),
                                  .own_pod = own_pod_name()};
  if (arguments.has("--cluster")) options.cluster = arguments.text("--cluster");
  service::check_cluster_name(options.cluster);
  for (const std::string& text : arguments.all("--usage")) options.usage.push_back(UsageFile::named(text));
  options.describe_nodes = [&arguments, settings = options.settings](Snapshot& snapshot,
                                                                     std::vector<std::string>& warnings) {
    load_price_files(arguments, settings, snapshot, warnings);
    load_health_files(arguments, settings, snapshot, warnings);
  };
  ApplyOptions& apply = options.apply;
  apply.provider = provider_options_of(arguments);
  apply.canary = arguments.count("--canary", 1).value_or(0);
  apply.pause = arguments.duration("--wave-pause").value_or(apply.pause);
  apply.repair_wait = arguments.duration("--repair-wait").value_or(apply.repair_wait);
  apply.force_cleanup = options.settings.allow.cleanup;
  apply.stop = &catch_interruptions();
  apply.warn = print_warning;
  apply.report_progress = [](const std::string& line) { print_aside(printable(line) + "\n"); };
  return options;
}

Exit pause_or_resume(const Arguments& arguments) {
  const ApplyOptions options = apply_options_of(arguments);
  const bool pauses = arguments.has("--pause");
  const KubeClient client(options.connection);
  const std::string memory =
      object_path("/api/v1", "configmaps", fmt::format("{}/{}", options.space, service::loop_object_name));
  if (client.send({.path = memory}).status == 404)
    throw InputError({.field = "--namespace"}, options.space,
                     "has no loop that acts, as it has no ConfigMap stowage-operate");
  service::annotate_as_paused(client, options.space, pauses);
  print_result(fmt::format("The loop in the namespace {} is {}.\n", options.space,
                           pauses ? "paused, and winds down any apply" : "resumed"));
  return Exit::done;
}

Exit run_once(const Arguments& arguments, service::Service& running, const service::OperateOptions& options) {
  std::optional<service::RoundRecord> round;
  try {
    round = service::operate(running, options);
  } catch (const ApiError& error) {
    if (error.status() != 409) throw;
    print_error(error.what());
    return Exit::negative_verdict;
  }
  if (!round || *options.apply.stop) return Exit::negative_verdict;
  print_result(round_line(service::document_of(*round), arguments.has("--json")));
  using enum service::RoundState;
  return round->state == stopped || round->state == failed ? Exit::negative_verdict : Exit::done;
}

/// It takes no jobs, and no other cluster.
std::vector<service::Route> operating_routes(service::Service& running, bool needs_token) {
  std::vector<service::Route> routes = service::api_routes(running);
  std::erase_if(routes, [](const service::Route& route) {
    return route.path.starts_with("/v1/clusters/") ||
           (route.path.starts_with("/v1/jobs") && route.method != "GET");
  });
  std::ranges::move(console_routes({}, needs_token, {.fleet = false, .loops = true}),
                    std::back_inserter(routes));
  return routes;
}

Exit run_operate(const Arguments& arguments) {
  if (arguments.has("--pause") || arguments.has("--resume")) return pause_or_resume(arguments);
  service::OperateOptions options = operate_options_of(arguments);
  const service::Listening where = listening_of(arguments);
  service::Access access = access_of(arguments);
  std::optional<std::filesystem::path> database;
  if (arguments.has("--db")) database = arguments.text("--db");
  service::Service running(database, operating_policy_of(arguments), print_warning);
  if (arguments.has("--retire")) {
    service::retire(running, options);
    print_result("No apply of the loop is under way.\n");
    return Exit::done;
  }
  if (options.once) return run_once(arguments, running, options);

  std::vector<service::Route> routes = operating_routes(running, access.has_tokens());
  const service::HttpServer server(where, service::Router(std::move(routes), std::move(access)));
  announce(server, where);
  options.report_round = [&](const service::RoundRecord& round) {
    print_result(round_line(service::document_of(round), arguments.has("--json")));
  };
  service::operate(running, options);
  running.wake_all();
  return Exit::done;
}

}  // namespace

Command operate_command() {
  std::vector<Option> options = {
      {.name = "--yes",
       .help = "Apply each plan without asking. The default is only to advise",
       .letter = 'y'},
      {"--await-approval", "", "Apply a plan once it is approved, in the console or with `stowage status`"},
      {"--once", "", "Do one round and end, as in a CronJob"},
      {"--pause", "", "Pause the loop that runs in the cluster, and end"},
      {"--resume", "", "Let that loop go on after a pause, or after it has stopped itself, and end"},
      {"--retire", "", "Have that loop wind down any apply, as before uninstalling it, and end"},
      {"--interval", "TIME", "Between rounds. The default is 5m"}};
  const std::vector<Option> others = {
      {"--cluster", "NAME", "What metrics and the console call the cluster"},
      {"--db", "FILE", "An SQLite database for the history. Without one, that is kept in memory"},
      {"--keep", "TIME", "How long the history goes back. The default is 30d"},
      {"--plan-expiry", "TIME", "How long a plan waits for approval. The default is 1h"},
      {"--canary", "N", "Make the first N moves of a plan alone, and go on only if their pods stay Ready"},
      {"--wave-pause", "TIME", "Wait so long between waves"},
      {"--repair-wait", "TIME",
       "How long an apply waits in all for Jobs and rollouts to end. The default is 10m"},
      {"--threads", "N", "For the search. The default is every core"},
      {"--json", "", "Print each round as a line of JSON"}};
  for (const auto& more : {loop_options(), with_settings_options({}), measuring_options(), provider_options(),
                           others, server_options(), apply_options()})
    options.insert(options.end(), more.begin(), more.end());
  return {.name = "operate",
          .summary = "Keep a live cluster consolidated, round by round",
          .options = std::move(options),
          .exclusive = {{"--yes", "--await-approval", "--pause", "--resume", "--retire"},
                        {"--once", "--await-approval", "--pause", "--resume", "--retire"},
                        {"--steering", "--no-steering"}},
          .run = run_operate};
}

}  // namespace stowage

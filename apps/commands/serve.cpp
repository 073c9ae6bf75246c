#include <algorithm>
#include <thread>

#include "apps/cli/interruption.hpp"
#include "apps/options/fleet_options.hpp"
#include "apps/options/loop_options.hpp"
#include "apps/options/node_files.hpp"
#include "apps/options/server_options.hpp"
#include "apps/page/console.hpp"
#include "apps/text/console.hpp"
#include "apps/workflows/served_runs.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/config.hpp"
#include "formats/input/byte_stream.hpp"
#include "service/api/routes.hpp"
#include "service/http/server.hpp"
#include "service/rounds.hpp"

namespace stowage {
namespace {

using namespace service;

std::map<std::string, Settings> configs_of(const Arguments& arguments) {
  std::map<std::string, Settings> configs;
  for (const std::string& text : arguments.all("--config")) {
    const std::size_t sign = text.find('=');
    const bool named = sign < text.find('/');
    const std::string name = named ? text.substr(0, sign) : "";
    if (named) check_cluster_name(name);
    if (!configs.emplace(name, read_config(named ? text.substr(sign + 1) : text)).second)
      throw InputError({.field = "--config"}, text, "is a second one for the same clusters");
  }
  return configs;
}

std::vector<Option> consolidation_options() {
  std::vector<Option> options = price_file_options();
  std::ranges::move(loop_options(), std::back_inserter(options));
  return options;
}

void add_loop(const Arguments& arguments, ServicePolicy& policy) {
  if (!arguments.has("--consolidate")) {
    for (const Option& option : consolidation_options()) {
      if (arguments.has(option.name)) throw InputError({.field = option.name}, "needs --consolidate");
    }
    return;
  }
  policy.loop.emplace(loop_policy_of(arguments)).interval = policy.upkeep_interval;
  policy.price = std::bind_front(load_price_files, std::cref(arguments));
  // The files are read for each round, but a slip in a name should show now.
  for (const Option& option : price_file_options()) {
    if (arguments.has(option.name)) open_file(arguments.text(option.name), arguments.text(option.name));
  }
}

ServicePolicy policy_of(const Arguments& arguments) {
  ServicePolicy policy{.dispatch = dispatch_policy_of(arguments),
                       .slots = arguments.count("--slots", 1),
                       .auto_apply = arguments.has("--auto-apply"),
                       .configs = configs_of(arguments)};
  for (const auto& [option, time] : {std::pair("--stale-after", &policy.stale_after),
                                     std::pair("--retry-interval", &policy.retry_interval),
                                     std::pair("--batch-wait", &policy.batch.max_wait),
                                     std::pair("--upkeep-interval", &policy.upkeep_interval),
                                     std::pair("--plan-expiry", &policy.plan_expiry)})
    *time = arguments.duration(option).value_or(*time);
  policy.retries = arguments.count("--retries").value_or(policy.retries);
  policy.batch.threshold = arguments.count("--batch-threshold").value_or(policy.batch.threshold);
  policy.max_queued = arguments.whole("--max-queued", 1).value_or(policy.max_queued);
  policy.keep = arguments.duration("--keep");
  add_loop(arguments, policy);
  return policy;
}

Exit run_serve(const Arguments& arguments) {
  const Listening where = listening_of(arguments);
  Access access = access_of(arguments);
  std::vector<Route> routes =
      console_routes(served_runs(arguments), access.has_tokens(), {.loops = arguments.has("--consolidate")});
  const std::atomic<bool>& interrupted = catch_interruptions();
  Service running(std::filesystem::path(arguments.text("--db")), policy_of(arguments), print_warning);
  std::ranges::move(api_routes(running), std::back_inserter(routes));
  const HttpServer server(where, Router(std::move(routes), std::move(access)));
  announce(server, where);
  std::optional<FleetRounds> rounds;
  if (running.policy().loop) rounds.emplace(running, print_warning);
  while (!interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  running.wake_all();
  return Exit::done;
}

}  // namespace

Command serve_command() {
  std::vector<Option> options = {
      {.name = "--db",
       .value = "FILE",
       .help = "The SQLite database. It is made if it is missing",
       .required = true},
      {.name = "--config",
       .value = "[NAME=]FILE",
       .help = "Settings for one cluster, or for all the others",
       .repeats = true},
      {.name = "--run", .value = "[NAME=]RUN", .help = "A run to show in the console at /", .repeats = true},
      {"--stale-after", "DURATION", "A cluster that is silent for so long gets no work. The default is 60s"},
      {"--retries", "N", "How often a pending job is tried again before it fails. The default is 5"},
      {"--retry-interval", "DURATION", "The time between those tries. The default is 30s"},
      {"--batch-threshold", "N", "Take a batch when more jobs than this wait. The default is 10"},
      {"--batch-wait", "DURATION", "Or when one has waited so long. The default is 2s"},
      {"--slots", "N", "The most replicas that run at once. The default is as many as have room"},
      {"--upkeep-interval", "DURATION", "How often recovery and rebalancing are planned. The default is 5m"},
      {"--plan-expiry", "DURATION", "How long such a plan waits for approval. The default is 15m"},
      {"--auto-apply", "", "Apply such plans without approval"},
      {"--max-queued", "N", "Refuse jobs while so many wait. The default is 100000"},
      {"--keep", "DURATION",
       "Delete finished jobs, plans and rounds after so long. The default keeps jobs for good"},
      {"--consolidate", "", "Also propose plans that release nodes, as `stowage operate` does"}};
  const std::vector<Option> listening = server_options();
  options.insert(options.begin() + 1, listening.begin(), listening.end());
  std::ranges::move(consolidation_options(), std::back_inserter(options));
  std::ranges::move(dispatch_options(), std::back_inserter(options));
  return {.name = "serve",
          .summary = "Run the service that queues jobs and dispatches them to a fleet",
          .options = std::move(options),
          .run = run_serve};
}

}  // namespace stowage

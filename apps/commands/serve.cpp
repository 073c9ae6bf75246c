#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "apps/cli/interruption.hpp"
#include "apps/options/fleet_options.hpp"
#include "apps/page/console.hpp"
#include "apps/text/console.hpp"
#include "apps/workflows/served_runs.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/config.hpp"
#include "service/api/routes.hpp"
#include "service/http/server.hpp"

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
  return policy;
}

Listening listening_of(const Arguments& arguments) {
  Listening where = arguments.has("--listen") ? parse_listening(arguments.text("--listen")) : Listening{};
  if (arguments.has("--tls-cert") != arguments.has("--tls-key"))
    throw InputError("give both --tls-cert and --tls-key, or neither");
  if (arguments.has("--tls-cert")) {
    where.certificate = arguments.text("--tls-cert");
    where.key = arguments.text("--tls-key");
    if (where.certificate.empty()) throw InputError({.field = "--tls-cert"}, "is empty");
  }
  return where;
}

Exit run_serve(const Arguments& arguments) {
  const Listening where = listening_of(arguments);
  Access access = arguments.has("--tokens") ? Access(arguments.text("--tokens")) : Access();
  std::vector<Route> routes = console_routes(served_runs(arguments), access.has_tokens());
  const std::atomic<bool>& interrupted = catch_interruptions();
  Service running(arguments.text("--db"), policy_of(arguments), print_warning);
  std::ranges::move(api_routes(running), std::back_inserter(routes));
  const HttpServer server(where, Router(std::move(routes), std::move(access)));
  if (!is_loopback(where.host) && where.certificate.empty())
    print_warning("without --tls-cert, tokens and jobs cross the network unencrypted");
  print_result(fmt::format("Listening on {}\n", server.url()));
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
      {"--listen", "HOST:PORT",
       "The default is 127.0.0.1:7070, and port 0 picks one. Beyond loopback it needs --tokens"},
      {"--tokens", "FILE", "Lines of TOKEN operator, TOKEN client or TOKEN agent CLUSTER"},
      {"--tls-cert", "FILE", "Serve HTTPS with this certificate chain, as PEM"},
      {"--tls-key", "FILE", "Its private key"},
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
      {"--max-queued", "N", "Refuse jobs while so many wait. The default is 100000"}};
  std::ranges::move(dispatch_options(), std::back_inserter(options));
  return {.name = "serve",
          .summary = "Run the service that queues jobs and dispatches them to a fleet",
          .options = std::move(options),
          .run = run_serve};
}

}  // namespace stowage

#include "apps/options/apply_options.hpp"

#include "apps/options/cluster_options.hpp"
#include "cluster/input_error.hpp"

namespace stowage {

std::vector<Option> apply_options() {
  std::vector<Option> options = connection_options();
  options.insert(
      options.end(),
      {{.name = "--steering",
        .value = "METHOD",
        .help = "policy or webhook. The default is a policy where the cluster has them",
        .usual_values = {"policy", "webhook"}},
       {"--no-steering", "", "Only cordon and evict, and leave the placing to the scheduler"},
       {"--webhook-listen", "HOST:PORT", "Where the webhook listens"},
       {"--webhook-url", "URL", "Where the API server reaches the webhook, if not there"},
       {"--namespace", "NAME", "Where the lease is kept. The default is stowage"},
       {"--budget-timeout", "TIME",
        "How long to wait for a budget or a workload to allow an eviction. The default is 10m"},
       {"--pod-timeout", "TIME", "How long to wait for a replacement to be Ready. The default is 10m"},
       {"--api-timeout", "TIME", "How long to wait for a lost API server. The default is 5m"}});
  return options;
}

ApplyOptions apply_options_of(const Arguments& arguments) {
  using Method = SteeringOptions::Method;
  ApplyOptions options{.connection = connection_of(arguments)};
  if (arguments.has("--steering")) {
    const std::string& method = arguments.text("--steering");
    if (method != "policy" && method != "webhook")
      throw InputError({.field = "--steering"}, method, "is neither policy nor webhook");
    options.steering.method = method == "policy" ? Method::policy : Method::webhook;
  }
  if (arguments.has("--no-steering")) options.steering.method = Method::none;
  if (arguments.has("--webhook-listen")) options.steering.webhook_listen = arguments.text("--webhook-listen");
  if (arguments.has("--webhook-url")) options.steering.webhook_url = arguments.text("--webhook-url");
  if (arguments.has("--namespace")) options.space = arguments.text("--namespace");
  options.budget_timeout = arguments.duration("--budget-timeout").value_or(options.budget_timeout);
  options.pod_timeout = arguments.duration("--pod-timeout").value_or(options.pod_timeout);
  options.api_timeout = arguments.duration("--api-timeout").value_or(options.api_timeout);
  return options;
}

}  // namespace stowage

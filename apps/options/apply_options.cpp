#include "apps/options/apply_options.hpp"

#include <algorithm>
#include <array>

#include "apps/options/cluster_options.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"

namespace stowage {
namespace {

/// In the order of `ProviderOptions::Kind`, after `none`.
constexpr std::array<std::string_view, 3> provider_names = {"karpenter", "cluster-api", "command"};

}  // namespace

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

std::vector<Option> provider_options() {
  return {{.name = "--provider",
           .value = "KIND",
           .help = "What adds and removes nodes: karpenter, cluster-api or command. Without it, none is",
           .usual_values = {provider_names.begin(), provider_names.end()}},
          {"--add-node-command", "COMMAND", "Adds the node that it reads as JSON on standard input"},
          {"--remove-node-command", "COMMAND", "Removes the node that it reads as JSON on standard input"},
          {"--management-kubeconfig", "FILE",
           "For the cluster that has Cluster API's Machines, if that is another"},
          {"--management-context", "NAME", "The context for that cluster"},
          {"--node-timeout", "TIME", "How long to wait for a new node to be Ready. The default is 15m"}};
}

ProviderOptions provider_options_of(const Arguments& arguments) {
  const auto text = [&](const std::string& name) {
    if (arguments.has(name) && arguments.text(name).empty()) throw InputError({name}, "is empty");
    return arguments.text_or_empty(name);
  };
  ProviderOptions options{.add_command = text("--add-node-command"),
                          .remove_command = text("--remove-node-command")};
  if (const std::string kind = text("--provider"); !kind.empty()) {
    const auto* const found = std::ranges::find(provider_names, kind);
    if (found == provider_names.end())
      throw InputError({.field = "--provider"}, kind, "is no provider; " + suggest(kind, provider_names));
    options.kind = static_cast<ProviderOptions::Kind>(found - provider_names.begin() + 1);
  }
  if (arguments.has("--management-kubeconfig")) {
    options.management = {text("--management-kubeconfig"), text("--management-context")};
  } else if (arguments.has("--management-context")) {
    options.management = {text("--kubeconfig"), text("--management-context")};
  }
  options.node_timeout = arguments.duration("--node-timeout").value_or(options.node_timeout);
  return options;
}

}  // namespace stowage

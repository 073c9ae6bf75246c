#include "service/agent/agent.hpp"

#include "apps/cli/interruption.hpp"
#include "apps/options/apply_options.hpp"
#include "apps/options/service_options.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "formats/csv/kubectl_syntax.hpp"

namespace stowage {
namespace {

Exit run_agent(const Arguments& arguments) {
  AgentOptions options{.cluster = arguments.text("--cluster"),
                       .service = service_access_of(arguments),
                       .once = arguments.has("--once"),
                       .apply = apply_options_of(arguments)};
  if (options.cluster.empty()) throw InputError({.field = "--cluster"}, "is empty");
  std::string labels;
  for (const std::string& text : arguments.all("--label")) labels += (labels.empty() ? "" : ",") + text;
  options.labels = parse_labels(labels, {.field = "--label"});
  options.interval = arguments.duration("--interval").value_or(options.interval);
  options.apply.provider = provider_options_of(arguments);
  options.apply.force_cleanup = arguments.has("--force-cleanup");
  options.apply.stop = &catch_interruptions();
  options.apply.warn = print_warning;
  options.apply.report_progress = [](const std::string& line) { print_aside(printable(line) + "\n"); };
  run_agent(options);
  return Exit::done;
}

}  // namespace

Command agent_command() {
  std::vector<Option> options = with_service_options(
      {{.name = "--cluster",
        .value = "NAME",
        .help = "What the service calls this cluster",
        .required = true},
       {.name = "--label",
        .value = "KEY=VALUE",
        .help = "A label of the cluster, for jobs to select it by",
        .repeats = true},
       {"--interval", "TIME", "Between reports of the cluster's state. The default is 15s"},
       {"--once", "", "Report once, do the work that is waiting, and end"},
       {"--force-cleanup", "", "Force-delete the stuck pods that an approved plan lists"}});
  for (const Option& option : apply_options()) options.push_back(option);
  for (const Option& option : provider_options()) options.push_back(option);
  return {.name = "agent",
          .summary = "Report a cluster's state to the service, and do the work that it assigns",
          .options = std::move(options),
          .exclusive = {{"--steering", "--no-steering"}},
          .run = run_agent};
}

}  // namespace stowage

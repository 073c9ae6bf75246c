#include "apps/options/fleet_options.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "apps/options/inputs.hpp"
#include "apps/text/console.hpp"
#include "apps/workflows/scheduling_run.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/csv/kubectl_syntax.hpp"
#include "scheduler/fleet/cluster_name.hpp"

namespace stowage {
namespace {

std::pair<std::string, std::string> split(const std::string& text) {
  const std::size_t sign = text.find('=');
  return sign == std::string::npos ? std::pair<std::string, std::string>("", text)
                                   : std::pair(text.substr(0, sign), text.substr(sign + 1));
}

ClusterInput load_cluster(const Arguments& arguments, const std::string& cluster) {
  Arguments own = arguments_for(arguments, cluster);
  for (const char* absent : {"--plan", "--after", "--cluster-label"}) own.values.try_emplace(absent);
  SchedulingInputs inputs = load_scheduling_inputs(own);
  Labels labels;
  for (const std::string& text : own.all("--cluster-label"))
    labels.merge(parse_labels(text, {.field = "--cluster-label"}));
  return {cluster, std::move(inputs.snapshot), std::move(inputs.settings), std::move(inputs.guide),
          std::move(labels)};
}

}  // namespace

std::vector<Option> with_fleet_options(std::vector<Option> own) {
  own.insert(own.begin(), cluster_option)->required = true;
  own.push_back({.name = "--cluster-label",
                 .value = "NAME=KEY=VALUE,...",
                 .help = "Labels of a cluster, such as its region, beside those that all its nodes have",
                 .repeats = true});
  own.push_back({.name = "--plan",
                 .value = "NAME=PLAN",
                 .help = "A cluster's chosen plan, as guidance",
                 .repeats = true});
  own = with_input_options(std::move(own));
  own.erase(own.begin());
  for (Option& option : own) {
    if (!option.value.ends_with("FILE") || option.name == "--jobs") continue;
    option.value = "[NAME=]" + option.value;
    option.repeats = true;
  }
  return own;
}

std::vector<std::string> cluster_names(const Arguments& arguments) {
  std::vector<std::string> names;
  for (const std::string& text : arguments.all("--cluster")) {
    const auto [name, file] = split(text);
    if (!is_cluster_name(name) || file.empty())
      throw InputError(
          {.field = "--cluster"}, text,
          "is not NAME=SNAPSHOT, with a name of letters, digits, hyphens, periods and underscores");
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

Arguments arguments_for(const Arguments& arguments, const std::string& cluster) {
  const std::vector<std::string> names = cluster_names(arguments);
  Arguments own = arguments;
  for (auto& [option, values] : own.values) {
    if (option == "--jobs" || option == "--output") continue;
    const bool needs_name = option == "--plan" || option == "--cluster-label";
    std::vector<std::string> general;
    values.clear();
    for (const std::string& text : arguments.all(option)) {
      const auto [name, rest] = split(text);
      const bool is_named = std::ranges::count(names, name) > 0;
      if (needs_name && !is_named)
        throw InputError({.field = option}, text, "does not start with the name of a --cluster and =");
      if (!is_named) general.push_back(text);
      if (name == cluster) values.push_back(rest);
    }
    // A cluster's own file comes first, and so wins where only one is read.
    values.insert(values.end(), general.begin(), general.end());
  }
  own.values["SNAPSHOT"] = std::exchange(own.values["--cluster"], {});
  return own;
}

Fleet load_fleet(const Arguments& arguments, const DispatchPolicy& policy,
                 std::map<std::string, Snapshot>* snapshots) {
  Fleet fleet(policy);
  for (const std::string& name : cluster_names(arguments)) {
    ClusterInput input = load_cluster(arguments, name);
    if (snapshots != nullptr) (*snapshots)[name] = input.snapshot;
    PreparedCluster cluster(std::move(input));
    for (const std::string& warning : cluster.standing().warnings)
      print_warning(fmt::format("{}: {}", name, warning));
    fleet.put(std::move(cluster));
  }
  return fleet;
}

std::vector<Option> dispatch_options() {
  return {{.name = "--strategy",
           .value = "NAME",
           .help = "How clusters are scored: most-room (the default), lowest-load or even-spread",
           .usual_values = {DispatchPolicy::strategy_names.begin(), DispatchPolicy::strategy_names.end()}},
          {"--buffer", "SHARE", "The share of each cluster that must stay free. The default is none"},
          {"--max-load", "SHARE",
           "The most load of cpu or memory that a cluster may have with the job. The default is 100%"},
          {"--seed", "N", "Breaks ties"}};
}

DispatchPolicy dispatch_policy_of(const Arguments& arguments) {
  DispatchPolicy policy;
  if (arguments.has("--strategy")) {
    const auto& names = DispatchPolicy::strategy_names;
    const std::string& given = arguments.text("--strategy");
    const auto* found = std::ranges::find(names, given);
    if (found == names.end())
      throw InputError({.field = "--strategy"}, given, "is not known; " + suggest(given, names));
    policy.strategy = static_cast<DispatchPolicy::Strategy>(found - names.begin());
  }
  const bool no_buffer =
      !arguments.has("--buffer") || arguments.text("--buffer") == "0" || arguments.text("--buffer") == "0%";
  if (!no_buffer) policy.buffer = arguments.share("--buffer").value();
  policy.max_load = arguments.share("--max-load").value_or(policy.max_load);
  policy.seed = arguments.whole("--seed").value_or(policy.seed);
  return policy;
}

}  // namespace stowage

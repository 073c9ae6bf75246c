#include "apps/options/inputs.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "apps/options/node_files.hpp"
#include "apps/options/search_options.hpp"
#include "apps/text/console.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/choices.hpp"
#include "formats/config/config.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/kubernetes/start_first.hpp"
#include "formats/sizing_reader.hpp"
#include "formats/usage/windowed_reader.hpp"
#include "formats/yarn/yarn_config.hpp"
#include "statistics/forecast/look_back.hpp"

namespace stowage {
namespace {

std::optional<std::vector<Queue>> yarn_queues_in(const std::string& file) {
  std::vector<std::string> warnings;
  auto queues = read_yarn_queues(file, warnings);
  for (const std::string& warning : warnings) print_warning(warning);
  return queues;
}

/// Returns the config, whose settings can be told only once the cluster is known.
std::optional<ConfigFile> load_settings_files(const Arguments& arguments, Inputs& inputs) {
  std::optional<ConfigFile> config;
  if (arguments.has("--config")) {
    const std::string& file = arguments.text("--config");
    // A pipe can be read only once.
    if (std::error_code missing; std::filesystem::is_regular_file(file, missing))
      inputs.queues = yarn_queues_in(file);
    if (!inputs.queues) config.emplace(file);
  }
  if (!arguments.has("--queues")) return config;
  inputs.queues = yarn_queues_in(arguments.text("--queues"));
  if (!inputs.queues) {
    throw InputError({arguments.text("--queues")},
                     "is neither capacity-scheduler.xml nor a scheduler-conf reply; give Stowage's own "
                     "queues with --config");
  }
  return config;
}

std::optional<ConfigFile> load_all_but_the_cluster(const Arguments& arguments, Inputs& inputs) {
  inputs.allow = allowances_of(arguments);
  if (arguments.has("--profile")) inputs.profile = parse_profile(arguments.text("--profile"));
  if (arguments.has("--survive")) inputs.survive = parse_survive(arguments.text("--survive"));
  std::optional<ConfigFile> config = load_settings_files(arguments, inputs);
  inputs.health_model = load_health_model(arguments);
  inputs.partitions.node_label = arguments.text_or_empty("--partition-label");
  return config;
}

void check_settings_suit(const Snapshot& snapshot, const Settings& settings) {
  if (!settings.allow.start_first && std::ranges::none_of(settings.lift, &Lift::start_first)) return;
  const auto pods = std::ranges::count(snapshot.pods, deployment_not_listed, &Pod::why_not_first);
  if (pods == 0) return;
  print_warning(fmt::format(
      "The snapshot lacks the Deployment of {}, which therefore cannot start first. Take it with: {}",
      counted(pods, "pod"), dump_command));
}

/// As for whole pods, what is `given` of a resource takes the place of what the snapshot recorded.
void replace_by_resource(std::vector<ContainerSeries>& recorded, std::vector<ContainerSeries> by_container,
                         const Usage& given) {
  std::set<std::string_view> resources;
  for (const Series& series : given) resources.insert(series.resource);
  std::erase_if(recorded,
                [&](const ContainerSeries& each) { return resources.contains(each.series.resource); });
  std::ranges::move(by_container, std::back_inserter(recorded));
}

/// Holds `work` to --threads, in a command that has it.
void with_allowed_threads(const Arguments& arguments, const std::function<void()>& work) {
  if (!arguments.values.contains("--threads")) return work();
  with_threads(usable_threads(SearchOptions(arguments).threads()), work);
}

}  // namespace

std::vector<Option> with_input_options(std::vector<Option> own) {
  own.insert(own.begin(), {.name = "SNAPSHOT",
                           .help = "Kubernetes JSON or YAML, or a CSV cluster: files, folders or - for "
                                   "standard input, gzipped or not. Several are merged",
                           .required = true,
                           .repeats = true});
  return with_settings_options(std::move(own));
}

std::vector<Option> with_settings_options(std::vector<Option> own) {
  own.push_back({"--config", "FILE", "Settings, as YAML or JSON"});
  own.push_back(
      {.name = "--profile",
       .value = "NAME",
       .help = "production starts new pods first, lifts empty-dir, survives the loss of a node, and moves "
               "at most 10 pods a wave. A config and other options override it",
       .usual_values = {profile_names.begin(), profile_names.end()}});
  own.push_back({.name = "--survive",
                 .value = "LOSS",
                 .help = "Keep room for the pods of any one lost node or zone: node, zone or none",
                 .usual_values = {survive_names.begin(), survive_names.end()}});
  own.push_back(
      {.name = "--allow",
       .value = "REASON,...",
       .help =
           "Let plans move pods held as sole-replica, job, critical, empty-dir, local-storage, slow-start or "
           "degraded. With start-first, let a new pod start before the old one stops, with "
           "cross-architecture, "
           "let pods change it, and with cleanup, let plans clear stuck pods",
       .repeats = true,
       .usual_values = allowance_names()});
  own.push_back({.name = "--usage",
                 .value = "[RESOURCE=]FILE",
                 .help = "Measured usage to forecast load from: CSV, a Prometheus result, a metrics.k8s.io "
                         "reply or the output of kubectl top. May be repeated",
                 .repeats = true});
  own.push_back(
      {"--queues", "FILE", "Queues as YARN has them: capacity-scheduler.xml, or the scheduler-conf reply"});
  own.push_back({"--partition-label", "KEY", "The node label whose value is a node's partition"});
  for (Option& option : node_file_options()) own.push_back(std::move(option));
  return own;
}

Allowances allowances_of(const Arguments& arguments) {
  return parse_allowances(fmt::to_string(fmt::join(arguments.all("--allow"), ",")));
}

Settings Inputs::settings(const Settings& otherwise) const {
  Settings result =
      config ? *config : with_profile(otherwise, profile.value_or(Profile::none), traits_of(snapshot));
  result.allow.holds.insert(allow.holds.begin(), allow.holds.end());
  result.allow.cleanup |= allow.cleanup;
  result.allow.start_first |= allow.start_first;
  result.survive = survive.value_or(result.survive);
  result.forecast.from_usage |= has_usage();
  if (health_model) result.health.model = *health_model;
  if (queues) result.queues = *queues;
  if (!partitions.node_label.empty()) result.partitions.node_label = partitions.node_label;
  for (const std::string& label : partitions.non_exclusive) {
    if (std::ranges::count(result.partitions.non_exclusive, label) == 0)
      result.partitions.non_exclusive.push_back(label);
  }
  return result;
}

UsageWindow forecast_window(const Snapshot& snapshot, const Settings& settings) {
  return {.history = look_back_of(snapshot, settings.forecast)};
}

Inputs load_inputs_and_usage(const Arguments& arguments, Usage& usage, const UsageNeeded& needed,
                             const Settings& otherwise, SizingFacts* sizing) {
  Inputs inputs;
  const std::optional<ConfigFile> config = load_all_but_the_cluster(arguments, inputs);
  const std::vector<std::string>& names = arguments.all("SNAPSHOT");
  const std::vector<std::filesystem::path> paths(names.begin(), names.end());
  std::vector<UsageFile> given;
  for (const std::string& text : arguments.all("--usage")) given.push_back(UsageFile::named(text));
  LoadedSnapshot loaded;
  with_allowed_threads(arguments, [&] { loaded = read_snapshot_and_sizes(paths, sizing); });
  inputs.snapshot = std::move(loaded.snapshot);
  if (config) inputs.config = config->settings(traits_of(inputs.snapshot), inputs.profile);
  std::vector<ContainerSeries> by_container;
  usage = read_usage_within(needed(inputs.snapshot, inputs.settings(otherwise)), inputs.snapshot, paths,
                            given, loaded.warnings, sizing != nullptr ? &by_container : nullptr);
  if (sizing != nullptr) replace_by_resource(sizing->usage, std::move(by_container), usage);
  add_other_resources(usage, std::move(loaded.usage));
  for (const std::string& warning : loaded.warnings) print_warning(warning);
  if (!inputs.queues) inputs.queues = std::move(loaded.queues);
  if (loaded.partitions) inputs.partitions = std::move(*loaded.partitions);
  load_node_files(arguments, inputs.settings(otherwise), inputs.snapshot);
  check_settings_suit(inputs.snapshot, inputs.settings(otherwise));
  return inputs;
}

void add_forecast(const Arguments& arguments, const Usage& usage, Inputs& inputs, const Settings& otherwise) {
  with_allowed_threads(arguments, [&] {
    if (!usage.empty()) inputs.forecast = forecast_usage(inputs.snapshot, usage, inputs.settings(otherwise));
  });
  for (const std::string& warning : inputs.forecast.warnings) print_warning(warning);
  if (inputs.config && inputs.config->forecast.from_usage && inputs.snapshot.forecast.empty()) {
    print_warning("the config has forecast.from_usage, but there is no usage, so loads are requests");
  }
}

Inputs load_inputs(const Arguments& arguments, const Settings& otherwise) {
  Usage usage;
  Inputs inputs = load_inputs_and_usage(arguments, usage, forecast_window, otherwise);
  add_forecast(arguments, usage, inputs, otherwise);
  return inputs;
}

Settings load_live_settings(const Arguments& arguments) {
  Inputs inputs;
  if (const auto config = load_all_but_the_cluster(arguments, inputs))
    inputs.config = config->settings(traits_of(inputs.snapshot), inputs.profile);
  return inputs.settings();
}

void free_at_exit(Snapshot snapshot) {
  static auto* const kept = new Snapshot;
  *kept = std::move(snapshot);
}

}  // namespace stowage

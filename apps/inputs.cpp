#include "apps/inputs.hpp"

#include <fmt/format.h>

#include "apps/node_files.hpp"
#include "apps/text/console.hpp"
#include "formats/config/config.hpp"
#include "formats/snapshot_reader.hpp"
#include "formats/usage/usage_reader.hpp"

namespace stowage {

std::vector<Option> with_input_options(std::vector<Option> own) {
  own.insert(own.begin(), {.name = "SNAPSHOT",
                           .help = "Kubernetes JSON or YAML, or a CSV cluster: files, folders or - for "
                                   "standard input, gzipped or not. Several are merged",
                           .required = true,
                           .repeats = true});
  own.push_back({"--config", "FILE", "Settings, as YAML or JSON"});
  own.push_back({.name = "--allow",
                 .value = "REASON,...",
                 .help = "Let plans move pods held as sole-replica, job, critical, local-storage or "
                         "slow-start. With cleanup, let them clear stuck pods",
                 .repeats = true});
  own.push_back({.name = "--usage",
                 .value = "[RESOURCE=]FILE",
                 .help = "Measured usage to forecast load from: CSV, a Prometheus result or a metrics.k8s.io "
                         "reply. May be repeated",
                 .repeats = true});
  for (Option& option : node_file_options()) own.push_back(std::move(option));
  return own;
}

Settings Inputs::settings(const Settings& otherwise) const {
  Settings result = config.value_or(otherwise);
  result.allow.holds.insert(allow.holds.begin(), allow.holds.end());
  result.allow.cleanup |= allow.cleanup;
  result.forecast.from_usage |= has_usage();
  if (health_model) result.health.model = *health_model;
  return result;
}

Inputs load_inputs_and_usage(const Arguments& arguments, Usage& usage, const Settings& otherwise) {
  Inputs inputs;
  inputs.allow = parse_allowances(fmt::to_string(fmt::join(arguments.all("--allow"), ",")));
  if (arguments.has("--config")) inputs.config = read_config(arguments.text("--config"));
  inputs.health_model = load_health_model(arguments);

  const std::vector<std::string>& names = arguments.all("SNAPSHOT");
  const std::vector<std::filesystem::path> paths(names.begin(), names.end());
  std::vector<UsageFile> given;
  for (const std::string& text : arguments.all("--usage")) given.push_back(UsageFile::named(text));
  LoadedSnapshot loaded = read_snapshot(paths);
  usage = read_usage(find_usage_files(paths, given), loaded.warnings);
  for (const std::string& warning : loaded.warnings) print_warning(warning);
  inputs.snapshot = std::move(loaded.snapshot);
  load_node_files(arguments, inputs.settings(otherwise), inputs.snapshot);
  return inputs;
}

Inputs load_inputs(const Arguments& arguments, const Settings& otherwise) {
  Usage usage;
  Inputs inputs = load_inputs_and_usage(arguments, usage, otherwise);
  if (!usage.empty()) inputs.forecast = forecast_usage(inputs.snapshot, usage, inputs.settings(otherwise));
  for (const std::string& warning : inputs.forecast.warnings) print_warning(warning);
  if (inputs.config && inputs.config->forecast.from_usage && inputs.snapshot.forecast.empty()) {
    print_warning("the config has forecast.from_usage, but there is no usage, so loads are requests");
  }
  return inputs;
}

}  // namespace stowage

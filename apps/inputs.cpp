#include "apps/inputs.hpp"

#include <fmt/format.h>

#include "apps/text/console.hpp"
#include "formats/config/config.hpp"
#include "formats/snapshot_reader.hpp"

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
  return own;
}

Settings Inputs::settings(const Settings& otherwise) const {
  Settings result = config.value_or(otherwise);
  result.allow.holds.insert(allow.holds.begin(), allow.holds.end());
  result.allow.cleanup |= allow.cleanup;
  return result;
}

Inputs load_inputs(const Arguments& arguments) {
  Inputs inputs;
  inputs.allow = parse_allowances(fmt::to_string(fmt::join(arguments.all("--allow"), ",")));
  if (arguments.has("--config")) inputs.config = read_config(arguments.text("--config"));

  const std::vector<std::string>& names = arguments.all("SNAPSHOT");
  LoadedSnapshot loaded = read_snapshot(std::vector<std::filesystem::path>(names.begin(), names.end()));
  for (const std::string& warning : loaded.warnings) print_warning(warning);
  inputs.snapshot = std::move(loaded.snapshot);
  return inputs;
}

}  // namespace stowage

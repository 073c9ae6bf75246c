#include "apps/options/node_files.hpp"

#include <algorithm>
#include <utility>

#include "apps/text/console.hpp"
#include "cluster/input_error.hpp"
#include "formats/health/alerts.hpp"
#include "formats/health/model_file.hpp"
#include "formats/health/signals.hpp"
#include "formats/prices/price_files.hpp"

namespace stowage {

std::vector<Option> price_file_options() {
  return {{"--prices", "FILE", "A CSV of hourly prices, by instance type or by node"},
          {"--catalog", "FILE",
           "Instance types with their sizes and prices, so that plans may add nodes. It also prices today's "
           "nodes"}};
}

std::vector<Option> node_file_options() {
  std::vector<Option> options = price_file_options();
  options.push_back(
      {"--health-model", "FILE", "A model from `stowage fit-health`, in place of the default weights"});
  for (Option& option : health_file_options()) options.push_back(std::move(option));
  return options;
}

std::vector<Option> health_file_options() {
  return {{"--signals", "FILE", "A CSV of the health model's signals, by node"},
          {.name = "--alerts",
           .value = "FILE",
           .help = "Alerts, as JSON from Alertmanager or Prometheus, or as CSV",
           .repeats = true}};
}

std::optional<HealthModel> load_health_model(const Arguments& arguments) {
  if (!arguments.has("--health-model")) return std::nullopt;
  const std::string& file = arguments.text("--health-model");
  HealthModelFile contents = read_health_model(file);
  for (const HealthModel::Term& term : contents.model.terms) {
    if (arguments.has("--signals") || std::ranges::count(HealthModel::built_in, term.signal) > 0) continue;
    throw InputError({file}, term.signal,
                     "is a signal that no snapshot holds; give each node's with --signals");
  }
  if (contents.origin.near_chance) {
    print_warning(file +
                  " did little better than chance on held-out rows, so the health that it gives says little");
  }
  return std::move(contents.model);
}

void load_price_files(const Arguments& arguments, const Settings& settings, Snapshot& snapshot,
                      std::vector<std::string>& warnings) {
  const std::vector<std::string>& lists = arguments.all("--prices");
  PriceFiles files{.lists = {lists.begin(), lists.end()}};
  if (arguments.has("--catalog")) files.catalog = arguments.text("--catalog");
  price_nodes(snapshot, settings, files, warnings);
}

void load_health_files(const Arguments& arguments, const Settings& settings, Snapshot& snapshot,
                       std::vector<std::string>& warnings) {
  for (const std::string& file : arguments.all("--signals"))
    add_signals(snapshot, settings.health.model, file, warnings);
  for (const std::string& file : arguments.all("--alerts"))
    add_alerts(snapshot, settings.health, file, warnings);
}

void load_node_files(const Arguments& arguments, const Settings& settings, Snapshot& snapshot) {
  std::vector<std::string> warnings;
  load_price_files(arguments, settings, snapshot, warnings);
  for (const std::string& warning : std::exchange(warnings, {})) print_warning(warning);
  load_health_files(arguments, settings, snapshot, warnings);
  for (const std::string& warning : warnings) print_warning(warning);
}

}  // namespace stowage

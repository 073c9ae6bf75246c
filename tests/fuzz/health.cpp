#include "base/phrases.hpp"
#include "formats/health/alerts.hpp"
#include "formats/health/history_reader.hpp"
#include "formats/health/model_file.hpp"
#include "formats/health/signals.hpp"
#include "formats/prices/prices.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// Histories, models, signals, alerts and prices.
void try_input(std::string_view input) {
  const std::filesystem::path file = as_file("file", input);
  Snapshot snapshot{.nodes = {{.name = "a", .instance_type = "large", .allocatable = {{"cpu", 1000}}},
                              {.name = "b.east", .allocatable = {{"cpu", 2000}}, .addresses = {"10.0.0.2"}}},
                    .pods = {{.name = "shop/web", .node = "a"}}};
  std::vector<std::string> warnings;
  accepts([&] { add_alerts(snapshot, {}, file, warnings); });
  if (input.starts_with('{') || input.starts_with('[')) {
    accepts([&] { read_health_model(file); });
  } else {
    accepts([&] { add_signals(snapshot, {0, {{"faults", 1, true}}}, file, warnings); });
    accepts([&] { add_prices(snapshot, {}, file, warnings); });
    accepts([&] { read_health_history(file, {}); });
  }
  for (const Node& node : snapshot.nodes) require(node.price.value_or(0) >= 0, "a price is not negative");
  for (const std::string& warning : warnings)
    require(printable(warning) == warning, "a warning is printable");
}

}  // namespace stowage::fuzz

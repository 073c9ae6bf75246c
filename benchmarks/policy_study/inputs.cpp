#include "benchmarks/policy_study/inputs.hpp"

#include <cstdint>

#include <fmt/format.h>

#include "formats/config/config.hpp"
#include "formats/snapshot_reader.hpp"
#include "formats/usage/usage_reader.hpp"
#include "statistics/forecast/forecast.hpp"

namespace stowage::study {

Settings settings_from(const Flags& flags) {
  Settings settings = flags.has("--config") ? read_config(flags.text("--config")) : Settings{};
  if (flags.has("--allow")) {
    Allowances allow = parse_allowances(flags.text("--allow"));
    settings.allow.holds.merge(allow.holds);
    settings.allow.cleanup |= allow.cleanup;
  }
  settings.search.evaluations = flags.whole("--evaluations", 8, 10'000);
  if (flags.has("--effort")) settings.search.effort = flags.number("--effort", 1e-4, 1000);
  return settings;
}

Snapshot snapshot_from(const Flags& flags, Settings& settings) {
  const std::vector<std::string>& names = flags.operands(1, SIZE_MAX);
  const std::vector<std::filesystem::path> paths(names.begin(), names.end());
  std::vector<UsageFile> given;
  if (flags.has("--usage")) given.push_back(UsageFile::named(flags.text("--usage")));
  LoadedSnapshot loaded = read_snapshot(paths);
  Snapshot snapshot = std::move(loaded.snapshot);
  std::vector<std::string>& warnings = loaded.warnings;
  if (const Usage usage = read_usage(find_usage_files(paths, given), warnings); !usage.empty()) {
    const ForecastReport report = forecast_usage(snapshot, usage, settings);
    settings.forecast.from_usage |= !report.resources.empty();
    warnings.insert(warnings.end(), report.warnings.begin(), report.warnings.end());
  }
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
  return snapshot;
}

}  // namespace stowage::study

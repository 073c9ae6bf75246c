// Usage: cheapest_plan SNAPSHOT... > plan.json
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <stowage/formats/plan/plan_file.hpp>
#include <stowage/formats/snapshot_reader.hpp>
#include <stowage/models/forecast/forecast.hpp>
#include <stowage/optimizer/choose.hpp>
#include <stowage/optimizer/optimize.hpp>

int main(int argc, char** argv) try {
  const std::vector<std::filesystem::path> files(argv + 1, argv + argc);
  stowage::LoadedSnapshot loaded = stowage::read_snapshot(files);
  for (const std::string& warning : loaded.warnings) std::cerr << "warning: " << warning << '\n';

  stowage::Settings settings;
  settings.forecast.from_usage = !loaded.usage.empty();
  if (settings.forecast.from_usage) stowage::forecast_usage(loaded.snapshot, loaded.usage, settings);

  const stowage::Run run = stowage::optimize(loaded.snapshot, settings);
  const int id = stowage::choose(run.summary, stowage::strategies_of(settings).at("cheapest"));

  std::cout << stowage::plan_json(stowage::named_plan(run.summary, run.roster, id, run.steps[id]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

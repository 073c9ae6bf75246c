// Usage: cheapest_plan SNAPSHOT... > plan.json
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <formats/plan/plan_file.hpp>
#include <formats/snapshot_reader.hpp>
#include <optimizer/choose.hpp>
#include <optimizer/optimize.hpp>

int main(int argc, char** argv) try {
  const std::vector<std::filesystem::path> files(argv + 1, argv + argc);
  const stowage::LoadedSnapshot loaded = stowage::read_snapshot(files);
  for (const std::string& warning : loaded.warnings) std::cerr << "warning: " << warning << '\n';
  if (!loaded.usage.empty()) std::cerr << "warning: the snapshot's measured usage is not used\n";
  const stowage::Settings settings;

  const stowage::Run run = stowage::optimize(loaded.snapshot, settings);
  const int id = stowage::choose(run.summary, stowage::strategies_of(settings).at("cheapest"));

  std::cout << stowage::plan_json(stowage::named_plan(run.summary, run.roster, id, run.steps[id]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

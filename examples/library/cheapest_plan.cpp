// Usage: cheapest_plan SNAPSHOT... > plan.json
#include <exception>
#include <iostream>
#include <vector>

#include <formats/plan/plan_file.hpp>
#include <formats/snapshot_reader.hpp>
#include <optimizer/choose.hpp>
#include <optimizer/optimize.hpp>

int main(int argc, char** argv) try {
  const std::vector<std::filesystem::path> files(argv + 1, argv + argc);
  const stowage::Snapshot snapshot = stowage::read_snapshot(files).snapshot;
  const stowage::Settings settings;

  const stowage::Run run = stowage::optimize(snapshot, settings);
  const int id = stowage::choose(run.summary, stowage::strategies_of(settings).at("cheapest"));

  std::cout << stowage::plan_json(stowage::named_plan(run.summary, run.roster, id, run.steps[id]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

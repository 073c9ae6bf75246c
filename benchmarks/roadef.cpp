// Solves a ROADEF/EURO 2012 machine reassignment with Stowage's own state, moves and search loop, on one
// thread.

#include <limits>
#include <map>
#include <string>

#include <fmt/format.h>

#include "benchmarks/roadef_problem/extensions.hpp"
#include "cluster/input_error.hpp"
#include "formats/output/write_file.hpp"
#include "models/model.hpp"
#include "planner/aim.hpp"
#include "planner/local_search.hpp"

namespace stowage::roadef {
namespace {

using Options = std::map<std::string, std::string>;

Options options_from(std::span<char*> arguments) {
  Options options = {{"-t", "60"}, {"-p", ""}, {"-i", ""}, {"-o", ""}, {"-s", "1"}};
  bool good = arguments.size() % 2 == 0;
  for (std::size_t i = 0; good && i < arguments.size(); i += 2) {
    good = options.contains(arguments[i]);
    options[arguments[i]] = arguments[i + 1];
  }
  for (const auto& [flag, value] : options) good &= !value.empty();
  if (!good) throw InputError("usage: roadef [-t SECONDS] -p MODEL -i INITIAL -o OUT [-s SEED]");
  return options;
}

double number_in(const Options& options, const std::string& flag) {
  const std::string& text = options.at(flag);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end == '\0' && value >= 0 && value < 5e9) return value;
  throw InputError({"", "", flag}, text, "is not a number from 0 to 5e9");
}

void solve(const Options& options) {
  const Clock::time_point start = Clock::now();
  const std::chrono::duration<double> searching(0.99 * number_in(options, "-t") - 0.1);
  const Instance instance = read_instance(options.at("-p"), options.at("-i"));
  const Snapshot snapshot = snapshot_of(instance);
  Extensions extensions;
  add_rules(instance, extensions);
  add_costs(instance, extensions);
  const Model model(snapshot, {}, &extensions);

  State state(model, costs_of(model, {}));
  LocalSearch search(state, static_cast<std::uint64_t>(number_in(options, "-s")), scale_of(model, {}));
  Meter meter(
      {std::numeric_limits<Work>::max() / 2, start + std::chrono::duration_cast<Clock::duration>(searching)},
      state.work());
  search.anneal(meter, true);
  write_file(options.at("-o"), fmt::format("{}\n", fmt::join(state.layout().node_of, " ")));
  fmt::print("{:.0f}\n", state.cost());
}

}  // namespace
}  // namespace stowage::roadef

int main(int count, char** arguments) try {
  stowage::roadef::solve(stowage::roadef::options_from(std::span(arguments, count).subspan(1)));
} catch (const std::exception& error) {
  std::fputs(("roadef: " + std::string(error.what()) + "\n").c_str(), stderr);
  return 2;
}

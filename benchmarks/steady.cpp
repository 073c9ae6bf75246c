// What the strategy "steady" saves under the production profile, and whether it rests once that is applied.

#include "optimizer/steady.hpp"

#include <chrono>

#include <fmt/format.h>

#include "benchmarks/flags.hpp"
#include "formats/config/config_file.hpp"
#include "formats/prices/prices.hpp"
#include "formats/snapshot_reader.hpp"
#include "optimizer/optimize.hpp"
#include "planner/verify.hpp"

namespace stowage {
namespace {

Run search(const Snapshot& cluster, const Settings& settings, const Flags& flags) {
  RunControl control;
  if (flags.has("--time-limit"))
    control.deadline =
        std::chrono::steady_clock::now() + std::chrono::seconds(flags.whole("--time-limit", 1, 3600));
  return optimize(cluster, settings, control);
}

void measure(std::span<char*> words) {
  const Flags flags(words, {{"--prices", ""}, {"--time-limit", ""}},
                    "steady SNAPSHOT [--prices FILE] [--time-limit SECONDS]");
  const std::filesystem::path path = flags.operands(1, 1)[0];
  auto [cluster, warnings, partitions, queues, usage] = read_snapshot({&path, 1});
  if (flags.has("--prices")) add_prices(cluster, {}, flags.text("--prices"), warnings);
  const Settings settings = with_profile({}, Profile::production, traits_of(cluster));

  const Run first = search(cluster, settings, flags);
  const std::vector<PlanSummary>& plans = first.summary.plans;
  const PlanSummary& chosen = plans.at(choose_steadily(first.summary).id());
  const auto saving = [&](const PlanSummary& plan) {
    return 1 - plan.objectives[Objective::resource] / plans[0].objectives[Objective::resource];
  };
  const RunSummary second =
      search(after(cluster, named_plan(first.summary, first.roster, chosen.id, first.steps.at(chosen.id))),
             settings, flags)
          .summary;
  const SteadyChoice again = choose_steadily(second);
  fmt::print(R"({{"cheapest": {}, "steady": {}, "moves": {}, "hot_today": {}, "hot_after": {}, )"
             R"("gain_again": {}, "moves_again": {}}})"
             "\n",
             saving(plans.at(1)), saving(chosen), chosen.moves, plans[0].objectives[Objective::occupancy],
             chosen.objectives[Objective::occupancy],
             again.gain / second.plans.at(0).objectives[Objective::resource],
             second.plans.at(again.id()).moves);
}

}  // namespace
}  // namespace stowage

int main(int argc, char** argv) { return stowage::run_program(argc, argv, stowage::measure); }

// A week of seeded churn on a simulated clock, under `operate`'s decisions or the Karpenter-like baseline.

#include <fmt/format.h>

#include "benchmarks/flags.hpp"
#include "benchmarks/simulated_week/churn.hpp"
#include "benchmarks/simulated_week/keepers.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/config_file.hpp"
#include "formats/prices/prices.hpp"
#include "formats/snapshot_reader.hpp"

namespace stowage::week {
namespace {

constexpr int minutes_between_rounds = 5;

std::unique_ptr<Keeper> keeper_of(const Flags& flags, const Snapshot& cluster) {
  const std::string& name = flags.text("--keeper");
  if (name == "karpenter" || name == "karpenter-1.13") return like_karpenter(name == "karpenter");
  if (name != "operate" && name != "production")
    throw InputError({.field = "--keeper"}, name,
                     "is none of operate, production, karpenter and karpenter-1.13");
  Settings settings = with_profile({}, Profile::production, traits_of(cluster));
  if (name == "operate") settings.survive = Survive::none;
  return like_operate({.look_ahead = std::chrono::hours(flags.whole("--look-ahead", 0, 24)),
                       .pending_grace = std::chrono::minutes(10),
                       .threads = flags.whole("--threads", 0, 1024)},
                      std::move(settings));
}

void measure(std::span<char*> words) {
  const Flags flags(
      words,
      {{"--keeper", "operate"},
       {"--hours", "168"},
       {"--seed", "1"},
       {"--look-ahead", "24"},
       {"--threads", "0"}},
      "week SNAPSHOT CATALOG [--keeper NAME] [--hours N] [--seed N] [--look-ahead HOURS] [--threads N]");
  const std::vector<std::string>& files = flags.operands(2, 2);
  const std::filesystem::path path = files[0];
  auto [cluster, warnings, partitions, queues, usage] = read_snapshot({&path, 1});
  add_catalog(cluster, {}, files[1], warnings);
  const std::unique_ptr<Keeper> keeper = keeper_of(flags, cluster);
  World world(std::move(cluster));
  Churn churn(world, flags.whole("--seed", 0, 1'000'000));
  for (const int end = 60 * flags.whole("--hours", 1, 10'000); world.minute() < end; world.tick()) {
    churn.step();
    world.settle();
    if (world.minute() % minutes_between_rounds == 0) keeper->tend(world);
  }
  const auto& [actions, evictions, outages, searches, stops] = keeper->tally;
  fmt::print(
      R"({{"price": {}, "evictions": {}, "outages": {}, "pending_minutes": {}, "actions": {}, "bought": {}, )"
      R"("searches": {}, "stops": {}}})"
      "\n",
      world.mean_price(), evictions, outages, world.pending_minutes(), actions, world.nodes_bought(),
      searches, stops);
}

}  // namespace
}  // namespace stowage::week

int main(int argc, char** argv) { return stowage::run_program(argc, argv, stowage::week::measure); }

// The search under the settings that `--profile production` gathers.

#include <gmock/gmock.h>

#include "cluster/profile.hpp"
#include "optimizer/prospect.hpp"
#include "tests/optimizer/fronts.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

/// Nine nodes of 8 cores in three zones, each with two sole replicas of one core.
Sketch thinly_spread() {
  Sketch cluster;
  for (int number = 0; number < 9; ++number) {
    const std::string node = "n" + std::to_string(number);
    cluster.add_node(node, 8, 32, "z" + std::to_string(number % 3)).price = 1;
    for (const char* app : {"web", "api"}) cluster.add_deployment(app + node, {node});
  }
  cluster.settings = with_little_effort({}, 12, 0.5);
  return cluster;
}

TEST(Production, PacksSoleReplicasWithNoOutageAndKeepsRoomForALoss) {
  Sketch cluster = thinly_spread();
  cluster.settings = with_production_profile(cluster.settings, {});
  for (const auto& [survive, nodes] : {std::pair(Survive::none, 3), {Survive::node, 4}, {Survive::zone, 5}}) {
    cluster.settings.survive = survive;
    const Plan plan = Front(cluster).best(Objective::resource);
    EXPECT_EQ(plan.objectives[Objective::resource], nodes);
    EXPECT_EQ(plan.notes.exposure.value().outages, 0);
    EXPECT_EQ(plan.notes.exposure.value().node.pods > 0, survive == Survive::none);
    EXPECT_EQ(plan.notes.exposure.value().zone.pods > 0, survive != Survive::zone);
    EXPECT_THAT(plan.waves, ::testing::Each(::testing::SizeIs(::testing::Le(10))));
  }
}

/// No further node helps here: each database can start again only beside a cache.
TEST(Production, KeepsRoomBesideThePodsThatAnAffinityNames) {
  Sketch cluster = thinly_spread();
  cluster.add_deployment("cache", {"n0", "n1"});
  cluster.add_deployment("db", {"n0", "n1"}, {.affinity = {pods_of("cache")}}, 2);
  for (const char* name : {"cache-1", "cache-2"}) cluster.pod(name).opted_out = true;
  cluster.settings = with_production_profile(cluster.settings, {});
  const Plan plan = Front(cluster).best(Objective::resource);
  EXPECT_EQ(plan.objectives[Objective::resource], 4);
  EXPECT_EQ(plan.notes.exposure.value().node.pods, 0);
}

TEST(Production, AMarkAloneDoesNotTakeDownWhatCouldStartFirst) {
  Sketch cluster;
  for (const char* node : {"a", "b"}) cluster.add_node(node, 8, 32, "z1");
  cluster.add_deployment("web", {"a"}, {.anti_affinity = {pods_of("web", zone_key)}});
  cluster.pod("web-1").safe_to_evict = true;
  cluster.add_pod("db-1", "b").opted_out = true;
  cluster.settings.allow = {.start_first = true};
  EXPECT_THAT(Front(cluster).every_move(), ::testing::IsEmpty());
  cluster.settings.allow.holds = {Hold::sole_replica};
  EXPECT_THAT(Front(cluster).every_move(), ::testing::Contains("web-1 a>b"));
}

TEST(Production, IsSuggestedWhereHoldsBlockMostOfTheSaving) {
  const Sketch cluster = thinly_spread();
  const std::optional<Prospect> prospect = profile_prospect(cluster.snapshot(), cluster.settings, 9);
  EXPECT_EQ(prospect.value().price, 4);
  EXPECT_EQ(prospect.value().outages, 0);
  EXPECT_FALSE(profile_prospect(cluster.snapshot(), cluster.settings, 5));
  EXPECT_FALSE(profile_prospect(cluster.snapshot(), with_production_profile(cluster.settings, {}), 9));
}

TEST(ProductionProperty, EveryPlanKeepsToTheGuardRails) {
  std::ptrdiff_t starting_first = 0;
  for (int seed = 0; seed < seeds(40); ++seed) {
    SCOPED_TRACE(seed);
    const auto [snapshot, settings] = guarded_cluster(seed);
    starting_first += std::ranges::count_if(Front(snapshot, with_little_effort(settings)).every_move(),
                                            [](const std::string& move) { return move.ends_with(" first"); });
  }
  EXPECT_GT(starting_first, 200);
}

/// Has the oracle try each loss of few enough pods, and returns how many it tried.
int expect_losses_survived(const Snapshot& snapshot, const Settings& settings, const Plan& plan) {
  Oracle end(snapshot, settings);
  end.replay(plan);
  end.remove({plan.release.begin(), plan.release.end()});
  std::map<std::string, Oracle::Names> losses;
  for (const Node& node : snapshot.nodes)
    losses[settings.survive == Survive::zone ? node.zone : node.name].insert(node.name);
  std::set<std::string> excused;
  for (const std::string& name : plan.notes.excused)
    excused.insert(snapshot.pods[snapshot.find_pod(name).value()].workload);
  const Exposure& reported = plan.notes.exposure.value();
  int tried = 0;
  for (const auto& [name, nodes] : losses) {
    Oracle oracle = end;
    const std::vector<std::string> pods = oracle.remove(nodes);
    if (pods.empty() || pods.size() > 4) continue;
    const auto excuses = std::ranges::count_if(pods, [&](const std::string& pod) {
      return excused.contains(snapshot.pods[snapshot.find_pod(pod).value()].workload);
    });
    const int stranded = (settings.survive == Survive::zone ? reported.zone : reported.node).pods;
    EXPECT_TRUE(oracle.can_place(
        pods, plan.release.empty() ? stranded : std::min<int>(stranded, static_cast<int>(excuses))))
        << name;
    ++tried;
  }
  return tried;
}

TEST(ProductionProperty, TheOracleFindsAWayToSurviveEachLoss) {
  int tried = 0;
  std::size_t released = 0;
  for (int seed = 0; seed < seeds(80); ++seed) {
    SCOPED_TRACE(seed);
    auto [snapshot, settings] = seed % 3 == 0 ? tiny_cluster(seed) : guarded_cluster(seed);
    if (snapshot.nodes.size() > 12) continue;
    settings.survive = seed % 4 == 1 ? Survive::zone : Survive::node;
    settings.growth.share = seed % 5 == 0 ? 0.2 : 0;
    const Front front(snapshot, with_little_effort(settings));
    const Plan& cheapest = front.best(Objective::resource);
    tried += expect_losses_survived(snapshot, settings, cheapest);
    released += cheapest.release.size();
    EXPECT_GE(cheapest.objectives[Objective::resource], front.run.summary.price_bound.value_or(0) - 1e-6);
  }
  EXPECT_GT(tried, 100);
  EXPECT_GT(released, 20U);
}

}  // namespace
}  // namespace stowage::testing

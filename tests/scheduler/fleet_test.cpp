#include "scheduler/fleet/fleet.hpp"

#include <gmock/gmock.h>

#include "planner/random.hpp"
#include "planner/verify.hpp"
#include "tests/scheduler/jobs.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Strategy = DispatchPolicy::Strategy;

Sketch nodes_of(int count, double cores) {
  Sketch cluster;
  for (int i = 0; i < count; ++i) cluster.add_node("n" + std::to_string(i), cores);
  return cluster;
}

void add(Fleet& fleet, const std::string& name, const Sketch& cluster, const Labels& labels = {}) {
  fleet.put(PreparedCluster({name, cluster.snapshot(), cluster.settings, std::nullopt, labels}));
}

Fleet fleet_of(const std::vector<Sketch>& clusters, const DispatchPolicy& policy = {}) {
  Fleet fleet(policy);
  for (std::size_t i = 0; i < clusters.size(); ++i)
    add(fleet, std::string(1, static_cast<char>('A' + i)), clusters[i]);
  return fleet;
}

/// "A2 B1".
std::string shares(const Decision& decision) {
  std::string text;
  for (const Allotment& each : decision.allotments)
    text += (text.empty() ? "" : " ") + each.cluster + std::to_string(each.replicas);
  return text;
}

Job divisible(Job whole, const std::map<std::string, double>& weights = {}) {
  whole.reach = {.divisible = true, .weights = weights};
  return whole;
}

TEST(Cases, Case17RoomIsCountedByNode) {
  const Decision decision = fleet_of({nodes_of(10, 8), nodes_of(2, 16)}).dispatch(job("big", 1, 12));
  EXPECT_EQ(shares(decision), "B1");
  EXPECT_EQ(decision.verdicts[0].reason,
            "its nodes have room for 0 of 1, as no node has 12 of cpu: the most is 8");
}

TEST(Cases, Case18RoomIsBookedOnce) {
  Fleet fleet = fleet_of({nodes_of(1, 2), nodes_of(1, 2)});
  std::map<std::string, int> counts;
  for (int i = 0; i < 20; ++i) ++counts[shares(fleet.dispatch(job("j" + std::to_string(i), 1)))];
  EXPECT_EQ(counts, (std::map<std::string, int>{{"A1", 2}, {"B1", 2}, {"", 16}}));
}

TEST(Cases, Case19OneAHostIsDividedByUsableNodes) {
  Job by_flag = divisible(job("web", 3));
  by_flag.one_per_node = true;
  Job by_rule = divisible(job("web", 3));
  by_rule.pod.constraints.anti_affinity = {pods_of("web")};
  for (const Job& each : {by_flag, by_rule}) {
    Sketch large = nodes_of(3, 64);
    large.node("n2").cordoned = true;
    EXPECT_EQ(shares(fleet_of({large, nodes_of(3, 2)}).dispatch(each)), "A2 B1");
  }
}

TEST(Cases, Case20ScalingUpTakesNothingAway) {
  const std::map<std::string, double> weights = {{"A", 170}, {"B", 110}, {"C", 60}};
  const std::vector<Sketch> clusters(3, nodes_of(2, 8));
  Fleet fleet = fleet_of(clusters);
  EXPECT_EQ(shares(fleet.dispatch(divisible(job("web", 5), weights))), "A2 B2 C1");
  const Decision grown = fleet.dispatch(divisible(job("web", 6), weights));
  EXPECT_EQ(shares(grown), "A3 B2 C1");
  EXPECT_EQ(grown.allotments[0].plan.waves.at(0).size(), 1);
  EXPECT_THAT(grown.allotments[1].plan.waves, IsEmpty());
  EXPECT_EQ(shares(fleet_of(clusters).dispatch(divisible(job("web", 6), weights))), "A3 B2 C1");
  EXPECT_EQ(
      shares(
          fleet_of({nodes_of(10, 17), nodes_of(10, 11), nodes_of(10, 6)}).dispatch(divisible(job("web", 5)))),
      "A2 B2 C1");
}

TEST(Dispatch, KeepsReplicasThatRunWhereTheWeightsWouldNotPutThem) {
  Sketch small = nodes_of(1, 8);
  for (const char* name : {"web-1", "web-2", "web-3"}) small.add_pod(name, "n0").workload = "shop/Job/web";
  EXPECT_EQ(shares(fleet_of({nodes_of(9, 8), small}).dispatch(divisible(job("web", 4)))), "A1 B3");
  EXPECT_EQ(shares(fleet_of({nodes_of(9, 8), small}).dispatch(job("web", 4))), "B4");
}

TEST(Dispatch, ShowsAMistypedClusterInTheReason) {
  Job lost = job("web", 1);
  lost.reach.clusters = {"eats"};
  EXPECT_EQ(fleet_of({nodes_of(1, 8)}).dispatch(lost).verdicts.at(0).reason,
            "it is not among the job's clusters: eats");
}

TEST(Dispatch, ScoresByTheOneStrategy) {
  Sketch large = nodes_of(10, 10);
  for (int i = 0; i < 10; ++i) large.add_pod("old-" + std::to_string(i), "n" + std::to_string(i), 5);
  EXPECT_EQ(shares(fleet_of({large, nodes_of(1, 10)}).dispatch(job("x", 1))), "A1");
  EXPECT_EQ(shares(fleet_of({large, nodes_of(1, 10)}, {Strategy::lowest_load}).dispatch(job("x", 1))), "B1");
  Fleet even = fleet_of({large, nodes_of(1, 10)}, {Strategy::even_spread});
  EXPECT_NE(shares(even.dispatch(job("x", 1))), shares(even.dispatch(job("y", 1))));
}

TEST(Dispatch, BreaksTiesAtRandomFromTheSeed) {
  const auto winner = [](std::uint64_t seed) {
    return shares(fleet_of({nodes_of(1, 4), nodes_of(1, 4)}, {.seed = seed}).dispatch(job("x", 1)));
  };
  int firsts = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    EXPECT_EQ(winner(seed), winner(seed));
    firsts += winner(seed) == "A1" ? 1 : 0;
  }
  EXPECT_NEAR(firsts, 20, 12);
}

TEST(Dispatch, SaysWhichFilterDroppedEachCluster) {
  Sketch fatal = nodes_of(2, 10);
  fatal.node("n0").ready = false;
  Sketch busy = nodes_of(1, 10);
  busy.add_pod("old-1", "n0", 1);
  busy.rest.forecast = {1, {{"old", {{"cpu", cores({6})}}}}};
  Sketch capped = nodes_of(1, 10);
  capped.settings.queues = {{.name = "default", .share = {0.1, 0.1}}};
  Fleet fleet({.buffer = 0.1, .max_load = 0.7});
  const Labels east = {{"region", "east"}};
  add(fleet, "a-fatal", fatal, east);
  add(fleet, "b-silent", nodes_of(1, 10), east);
  add(fleet, "c-west", nodes_of(1, 10), {{"region", "west"}});
  add(fleet, "d-tight", nodes_of(1, 2), east);
  add(fleet, "e-busy", busy, east);
  add(fleet, "f-capped", capped, east);
  add(fleet, "g-fine", nodes_of(1, 10), east);
  fleet.set_unavailable("b-silent", "it is silent");
  Job pair = job("x", 2);
  pair.reach.regions = {"east"};
  const Decision decision = fleet.dispatch(pair);
  Names filters;
  for (const ClusterVerdict& each : decision.verdicts) filters.push_back(each.filter);
  EXPECT_THAT(filters, ElementsAre("health", "health", "topology", "capacity", "load", "queue", ""));
  EXPECT_THAT(decision.verdicts[3].reason, HasSubstr("buffer of 10%"));
  EXPECT_EQ(decision.verdicts[6].score, 8);
  EXPECT_EQ(fleet.standings().back().name, "b-silent");
}

TEST(Dispatch, KeepsTheSkewOfAGroupBetweenRegions) {
  Fleet fleet;
  add(fleet, "A", nodes_of(10, 8), {{"region", "east"}});
  add(fleet, "B", nodes_of(9, 8), {{"region", "east"}});
  add(fleet, "C", nodes_of(1, 1), {{"region", "west"}});
  Names outcomes;
  for (const char* name : {"w", "x", "y", "z"}) {
    Job each = job(name, 1);
    each.reach = {.group = "shop", .spread_by = "region", .max_skew = 1};
    outcomes.push_back(shares(fleet.dispatch(each)));
  }
  EXPECT_THAT(outcomes, ElementsAre("A1", "C1", "A1", ""));
}

TEST(Dispatch, PassesOverAClusterWhosePodsRefuseTheJob) {
  Sketch hostile = nodes_of(1, 64);
  hostile.add_pod("guard-1", "n0").constraints.anti_affinity = {pods_of("web")};
  const Decision decision = fleet_of({hostile, nodes_of(1, 2)}).dispatch(job("web", 1));
  EXPECT_EQ(shares(decision), "B1");
  EXPECT_THAT(decision.verdicts[0].reason, HasSubstr("anti-affinity"));
}

TEST(Dispatch, LeavesRoomForAClustersOwnPendingPods) {
  Sketch awaited = nodes_of(3, 8);
  awaited.add_replicas("web", {"", "", ""}, {}, 8);
  awaited.add_pod("huge-1", "", 99);
  Fleet fleet = fleet_of({awaited, nodes_of(1, 8)});
  EXPECT_EQ(fleet.standings().back().load, 1);
  EXPECT_EQ(shares(fleet.dispatch(job("x", 1))), "B1");
}

TEST(Dispatch, DividesEvenlyByDomainAndMarksTheParts) {
  Fleet fleet({Strategy::even_spread});
  for (const char* name : {"A", "B"}) add(fleet, name, nodes_of(1, 8), {{"region", "east"}});
  add(fleet, "C", nodes_of(1, 8), {{"region", "west"}});
  Job whole = divisible(job("x", 8));
  whole.reach.spread_by = "region";
  whole.kind = Job::Kind::batch_job;
  const Decision decision = fleet.dispatch(whole);
  EXPECT_EQ(shares(decision), "A2 B2 C4");
  EXPECT_TRUE(decision.allotments[0].plan.creates.at(0).pod.labels.contains(divided_label));
  EXPECT_TRUE(fleet.knows(whole));
}

TEST(Dispatch, FollowsAClustersChosenPlan) {
  Sketch cluster = nodes_of(2, 8);
  cluster.add_pod("web-1", "n0", 6);
  Fleet fleet;
  fleet.put(PreparedCluster({"A", cluster.snapshot(), cluster.settings, plan_of({{"web-1 n0>n1"}}, {"n0"})}));
  EXPECT_EQ(fleet.room_for(job("x", 1)), 4);
  EXPECT_THAT(targets_of({fleet.dispatch(job("x", 3)).allotments.at(0).plan}), ElementsAre("n1", "n1", "n0"));
}

TEST(Dispatch, BooksUnfinishedWorkAgainOnlyUntilItShows) {
  Sketch cluster = nodes_of(1, 4);
  const Plan plan = fleet_of({cluster}).dispatch(job("x", 3)).allotments.at(0).plan;
  for (const Snapshot& snapshot : {cluster.snapshot(), after(cluster.snapshot(), plan)}) {
    PreparedCluster prepared({"A", snapshot});
    prepared.book(plan);
    EXPECT_EQ(prepared.standing().free.at("cpu"), 1000);
  }
}

/// The quick table of room must neither break a rule nor miss a place that the full placement finds.
TEST(DispatchProperties, AgreesWithPlacementUnderAllRules) {
  int placed = 0;
  for (int seed = 0; seed < seeds(150); ++seed) {
    SCOPED_TRACE(seed);
    Scenario scenario = random_cluster(seed);
    std::erase_if(scenario.snapshot.pods, [](const Pod& pod) { return pod.pending(); });
    Random random(seed);
    Fleet fleet({.max_load = 1e9});
    fleet.put(PreparedCluster({"A", scenario.snapshot, scenario.settings}));
    if (fleet.standings()[0].grade == Grade::fatal) continue;
    for (int i = 0; i < 4; ++i) {
      Job each = job("new" + std::to_string(i), 1 + random.below(6), 0.25 * (1 + random.below(8)));
      if (random.one_in(2)) each.pod = random.pick(scenario.snapshot.pods);
      each.pod.claims.clear();
      each.one_per_node = random.one_in(3);
      const bool fits = place(scenario.snapshot, scenario.settings, {&each, 1}).jobs[0].waiting() == 0;
      const Decision decision = fleet.dispatch(each);
      ASSERT_EQ(decision.waiting == 0, fits) << decision.verdicts[0].reason;
      if (!fits) continue;
      ++placed;
      const Verdict verdict = verify(scenario.snapshot, scenario.settings, decision.allotments[0].plan);
      ASSERT_FALSE(verdict.violation) << verdict.violation->message;
      scenario.snapshot = after(scenario.snapshot, decision.allotments[0].plan);
    }
  }
  EXPECT_GT(placed, 100);
}

}  // namespace
}  // namespace stowage::testing

#include <gmock/gmock.h>

#include "optimizer/optimize.hpp"
#include "planner/verify.hpp"
#include "scheduler/queue_standings.hpp"
#include "tests/scheduler/jobs.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

/// Nodes of 8 cores. One whose name starts with g is in the partition gpu.
Sketch partitioned(const Names& nodes, bool lends = false) {
  Sketch cluster = cluster_of(nodes);
  for (const std::string& name : nodes) {
    if (name.starts_with('g')) cluster.node(name).labels["pool"] = "gpu";
  }
  cluster.settings.partitions.node_label = "pool";
  if (lends) cluster.settings.partitions.non_exclusive = {"gpu"};
  return cluster;
}

Pod& tag(Pod& pod, std::string_view key, const std::string& value) {
  pod.labels[std::string(key)] = value;
  return pod;
}

stowage::Run optimized(const Snapshot& snapshot, Settings settings) {
  settings.search = {.evaluations = 8, .effort = 0.1};
  return optimize(snapshot, settings, {.threads = 1});
}

TEST(Partitions, AnExclusiveOneTakesOnlyWorkThatAsksForIt) {
  const Placed placed = place_on(partitioned({"a", "g1"}), {job("web", 9), job("train", 2, 1, "", "gpu")});
  EXPECT_EQ(targets_of(placed, "web"), Names(8, "a"));
  EXPECT_EQ(targets_of(placed, "train"), Names(2, "g1"));
  EXPECT_THAT(
      placed.jobs[0].obstacles,
      ::testing::Contains(Obstacle{"partition", "partition gpu takes only work that asks for it", 1}));
}

TEST(Partitions, ANodeSelectorAsksForOne) {
  Job train = job("train", 1);
  train.pod.constraints.node_selector = Selector::equal_to({{"pool", "gpu"}});
  EXPECT_THAT(targets_of(place_on(partitioned({"a", "g1"}), {train})), ElementsAre("g1"));
}

TEST(Partitions, ANonExclusiveOneLendsRoomToAWholeJob) {
  const Placed placed =
      place_on(partitioned({"a", "g1", "g2"}, true), {job("small", 2), job("large", 10), job("last", 6)});
  EXPECT_EQ(targets_of(placed, "small"), Names(2, "a"));
  EXPECT_THAT(targets_of(placed, "large"), AllOf(::testing::SizeIs(10), Each(StartsWith("g"))));
  EXPECT_TRUE(placed.jobs[1].borrowed);
  EXPECT_EQ(placed.jobs[2].waiting(), 0);
}

TEST(Partitions, AJobNeverSpansThem) {
  const Sketch cluster = partitioned({"a", "g1"}, true);
  Placed placed = place_on(cluster, {job("web", 12)});
  EXPECT_EQ(targets_of(placed), Names(8, "a"));
  placed.plan.waves[0].back().to = "g1";
  EXPECT_THAT(verify(cluster.snapshot(), cluster.settings, placed.plan).violation->message,
              HasSubstr("its workload runs in the default partition"));
}

TEST(Cases, Case21NothingIsLentWhileLabelledWorkWaits) {
  Sketch cluster = partitioned({"a", "g1"}, true);
  cluster.add_pod("full-1", "a", 8);
  cluster.add_pod("borrower-1", "g1", 6);
  const Placed placed = place_on(cluster, {job("small", 1), job("train", 1, 4, "", "gpu")});
  EXPECT_THAT(placed.plan.waves, IsEmpty());
  EXPECT_THAT(placed.jobs[0].obstacles[1].reason,
              HasSubstr("lends no room while work that asks for it waits"));
  EXPECT_THAT(targets_of(place_on(cluster, {job("small", 1)})), ElementsAre("g1"));

  tag(cluster.add_pod("train-1", "", 4), partition_label, "gpu");
  EXPECT_THAT(place_on(cluster, {job("small", 1)}).plan.waves, IsEmpty());
  const PartitionStanding gpu = queue_standings(cluster.snapshot(), cluster.settings).partitions.at(1);
  EXPECT_EQ(gpu.waiting, 1);
  EXPECT_EQ(gpu.queues[0].borrowed.at("cpu"), 6000);
  EXPECT_EQ(gpu.queues[0].used.at("cpu"), 0);
}

TEST(Cases, Case22ALabelThatTheQueueCannotUseIsRefusedByName) {
  Sketch cluster = partitioned({"a", "g1"});
  cluster.settings.queues = {{.name = "sales", .labels = Names{}, .queues = {{.name = "reports"}}},
                             {.name = "ml"}};
  const Placed placed = place_on(cluster, {job("x", 1, 1, "reports", "gpu"), job("y", 1, 1, "ml", "gpu")});
  EXPECT_EQ(placed.jobs[0].refusal, "queue root.sales.reports cannot use the label gpu");
  EXPECT_THAT(moves_of(placed.plan), ElementsAre("shop/y-0 >g1"));
}

TEST(Queues, RefuseJobsThatNameNoOpenLeaf) {
  Sketch cluster = partitioned({"a"});
  cluster.settings.queues = {{.name = "east", .queues = {{.name = "batch"}}},
                             {.name = "west", .stopped = true, .queues = {{.name = "batch"}}}};
  for (const auto& [queue, why] : std::vector<std::pair<std::string, std::string>>{
           {"", "none is called default"},
           {"east", "has queues under it"},
           {"batch", "root.east.batch and root.west.batch"},
           {"root.east.bach", "did you mean \"root.east.batch\""},
           {"west.batch", "is stopped"}}) {
    EXPECT_THAT(place_on(cluster, {job("x", 1, 1, queue)}).jobs[0].refusal, HasSubstr(why));
  }
  EXPECT_EQ(place_on(cluster, {job("x", 1, 1, "east.batch")}).jobs[0].placed, 1);
}

TEST(Queues, ADefaultLabelIsInherited) {
  Sketch cluster = partitioned({"a", "g1"});
  cluster.settings.queues = {{.name = "ml", .default_label = "gpu", .queues = {{.name = "default"}}}};
  EXPECT_THAT(targets_of(place_on(cluster, {job("x", 2)})), ElementsAre("g1", "g1"));
}

TEST(Queues, WorkUnderAGuaranteeGoesBeforeWorkOverIt) {
  Sketch cluster = partitioned({"a"});
  cluster.settings.queues = {{.name = "greedy", .share = {0.25}}, {.name = "modest", .share = {0.75}}};
  const Placed placed = place_on(cluster, {job("x", 8, 1, "greedy"), job("y", 3, 1, "modest")});
  EXPECT_EQ(placed.jobs[0].placed, 5);
  EXPECT_EQ(placed.jobs[1].placed, 3);
}

TEST(Queues, ThatContendShareIdleRoom) {
  Sketch cluster = cluster_of({"a", "b"}, 50);
  cluster.settings.queues = {{.name = "x", .share = {0.1}}, {.name = "y", .share = {0.1}}};
  EXPECT_NEAR(place_on(cluster, {job("x", 100, 1, "x"), job("y", 100, 1, "y")}).jobs[0].placed, 50, 3);
}

TEST(Partitions, AJobCannotGrowIntoAnother) {
  Sketch cluster = partitioned({"a", "g1"});
  cluster.add_pod("web-1", "a").workload = "shop/Job/web";
  EXPECT_THAT(place_on(cluster, {job("web", 1, 1, "", "gpu")}).jobs[0].refusal,
              HasSubstr("would span partitions"));
}

TEST(Queues, IdleRoomGoesToASiblingBeforeAStranger) {
  Sketch cluster = partitioned({"a"});
  cluster.settings.queues = {{.name = "other"},
                             {.name = "team", .queues = {{.name = "busy"}, {.name = "idle"}}}};
  const Placed placed = place_on(cluster, {job("x", 8, 1, "other"), job("y", 8, 1, "busy")});
  EXPECT_EQ(placed.jobs[1].placed, 4);
}

TEST(Queues, NothingPassesAMaximumOfItsOwnOrAbove) {
  Sketch cluster = partitioned({"a", "b"});
  cluster.settings.queues = {
      {.name = "team", .share = {0.25, 0.5}, .queues = {{.name = "x", .share = {0.5, 0.5}}, {.name = "y"}}}};
  tag(cluster.add_pod("old-1", "a", 1), queue_label, "x");
  Placed placed = place_on(cluster, {job("x", 9, 1, "x"), job("y", 3, 1, "y")});
  EXPECT_EQ(placed.jobs[0].placed, 3);
  EXPECT_THAT(placed.jobs[0].obstacles,
              ElementsAre(Obstacle{
                  "queue", "queue root.team.x would pass its maximum of 4 cpu in the default partition", 2}));
  EXPECT_EQ(place_on(cluster, {job("y", 9, 1, "y")}).jobs[0].placed, 7);
  cluster.settings.queues[0].share.fixed_maximum = {{"cpu", 5000}};
  EXPECT_EQ(verify(cluster.snapshot(), cluster.settings, placed.plan).violation->rule, "queue");
}

TEST(Queues, BorrowedRoomCountsAgainstAMaximumInThatPartition) {
  Sketch cluster = partitioned({"g1"}, true);
  cluster.settings.queues = {{.name = "default", .partitions = {{"gpu", {0, 0.25}}}}};
  EXPECT_EQ(place_on(cluster, {job("x", 8)}).jobs[0].placed, 2);
}

TEST(Queues, FixedGuaranteesShrinkWithTheCluster) {
  Sketch cluster = partitioned({"a"});
  cluster.settings.queues = {{.name = "x", .share = {.fixed_capacity = {{"cpu", 12000}}}},
                             {.name = "y", .share = {.fixed_capacity = {{"cpu", 4000}}}}};
  const auto queues = queue_standings(cluster.snapshot(), cluster.settings).partitions[0].queues;
  EXPECT_EQ(queues[1].guarantee.at("cpu"), 6000);
  EXPECT_EQ(queues[2].guarantee.at("cpu"), 2000);
}

TEST(OptimizeWithQueues, MovesNoPodOutOfItsPartition) {
  Sketch cluster = partitioned({"a", "b", "g1", "g2"});
  cluster.add_replicas("web", {"a", "b"});
  for (const char* node : {"g1", "g2"})
    tag(cluster.add_pod(std::string("train-") + node, node), partition_label, "gpu");
  const auto run = optimized(cluster.snapshot(), cluster.settings);
  EXPECT_EQ(run.summary.plans.at(1).nodes, 2);
  for (int id = 1; id < std::ssize(run.steps); ++id) {
    for (const Wave& wave : named_plan(run.summary, run.roster, id, run.steps[id]).waves) {
      for (const Move& move : wave) EXPECT_EQ(move.from.starts_with('g'), move.to.starts_with('g'));
    }
  }
  EXPECT_EQ(verify(cluster.snapshot(), cluster.settings, plan_of({{"web-1 a>g1"}})).violation->rule,
            "partition");
}

TEST(OptimizeWithQueues, KeepsEnoughNodesForAQueuesUse) {
  Sketch cluster = cluster_of({"a", "b", "c", "d", "e"});
  cluster.add_replicas("web", {"a", "b", "c", "d", "e"});
  cluster.settings.queues = {{.name = "default", .share = {0.25, 0.25}}};
  const auto run = optimized(cluster.snapshot(), cluster.settings);
  EXPECT_EQ(run.summary.plans.at(1).nodes, 3);
  EXPECT_GT(run.summary.price_bound, 2 * run.summary.plans[0].objectives[Objective::resource] / 5);
  const Plan too_far = plan_of({{"web-1 a>e"}, {"web-2 b>e"}, {"web-3 c>e"}}, {"a", "b", "c"});
  EXPECT_THAT(verify(cluster.snapshot(), cluster.settings, too_far).violation->message,
              HasSubstr("its queues need 20"));
}

}  // namespace
}  // namespace stowage::testing

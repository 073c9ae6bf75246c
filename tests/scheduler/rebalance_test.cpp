#include "scheduler/rebalance.hpp"

#include <gmock/gmock.h>

#include "tests/scheduler/jobs.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

Rebalanced run(const Sketch& cluster, const Balance& balance = {}) {
  return rebalance(cluster.snapshot(), cluster.settings, balance);
}

TEST(Cases, Case1RebalancingMovesBatchNeverWeb) {
  Sketch cluster = cluster_of({"a", "b"}, 10);
  cluster.add_pod("web-1", "a", 6).constraints.anti_affinity = {pods_of("web")};
  cluster.add_pod("web-2", "b", 1).constraints.anti_affinity = {pods_of("web")};
  cluster.add_pod("batch-1", "a", 3);
  EXPECT_THAT(moves_of(run(cluster).plan), ElementsAre("batch-1 a>b"));
}

TEST(Cases, Case2APodThatOverloadsAnyNodeStays) {
  Sketch cluster;
  cluster.add_node("a", 8, 10);
  cluster.add_node("b", 8, 10);
  cluster.add_pod("big-1", "a", 1, 8);
  const Rebalanced result = run(cluster, {0.7});
  EXPECT_THAT(result.plan.waves, IsEmpty());
  const HotNode& hot = result.hot_nodes.at(0);
  EXPECT_TRUE(hot.stays_hot);
  EXPECT_EQ(hot.resource, "memory");
  EXPECT_EQ(hot.heaviest, "big-1");
  EXPECT_THAT(hot.obstacles, ::testing::Contains(Obstacle{"threshold", "the pod would make it hot", 1}));
}

TEST(Cases, Case6OnlyTheHeaviestMoves) {
  Sketch cluster = cluster_of({"a", "b"}, 10);
  cluster.add_pod("fixed-1", "a", 5.6).opted_out = true;
  cluster.add_replicas("small", {"a", "a", "a"}, {}, 0.3);
  cluster.add_pod("worker-1", "a", 2.5);
  EXPECT_THAT(moves_of(run(cluster, {0.7}).plan), ElementsAre("worker-1 a>b"));
}

TEST(Rebalance, GoesByMeasuredLoadInTheBusiestPeriod) {
  Sketch cluster = cluster_of({"a", "b"}, 10);
  cluster.add_pod("idle-1", "a", 4);
  cluster.add_pod("spiky-1", "a", 1);
  EXPECT_THAT(run(cluster).hot_nodes, IsEmpty());
  cluster.rest.forecast = {2, {{"idle", {{"cpu", cores({4, 2})}}}, {"spiky", {{"cpu", cores({1, 7})}}}}};
  EXPECT_THAT(moves_of(run(cluster).plan), ElementsAre("spiky-1 a>b"));
}

TEST(Rebalance, SetsSoleReplicasAndSlowStartersAside) {
  Sketch cluster = cluster_of({"a", "b"}, 10);
  cluster.settings = {.limits = {.slow_start_seconds = 60}};
  cluster.add_pod("alone-1", "a", 5);
  cluster.add_pod("slow-1", "a", 4).start_up_seconds = 300;
  cluster.add_pod("slow-2", "b", 1);
  const Rebalanced result = run(cluster);
  EXPECT_THAT(result.plan.waves, IsEmpty());
  EXPECT_THAT(result.hot_nodes.at(0).held, ElementsAre(Pair("slow-start", 1), Pair("sole-replica", 1)));
}

TEST(Rebalance, ChoosesTheLeastLoadedReceiverOrAnyUnderALoad) {
  Sketch cluster = cluster_of({"a", "b", "c", "d"}, 10);
  for (const char* name : {"x-1", "y-1"}) cluster.add_pod(name, "a", 1);
  cluster.add_pod("fixed-1", "a", 8).opted_out = true;
  cluster.add_pod("other-1", "b", 6);
  cluster.add_pod("other-2", "c", 3);
  EXPECT_THAT(targets_of(run(cluster)), ElementsAre("d", "d"));
  EXPECT_THAT(targets_of(run(cluster, {0.8, 0.5})), ElementsAre("d", "c"));
}

TEST(Rebalance, MovesNoPodThatWouldNotHelp) {
  Sketch cluster = cluster_of({"a", "b"}, 10);
  cluster.add_pod("fixed-1", "a", 9).opted_out = true;
  cluster.add_pod("memory-1", "a", 0, 4);
  cluster.add_pod("sticky-1", "a", 1).finalizers = {"example.com/hold"};
  EXPECT_THAT(run(cluster).plan.waves, IsEmpty());
}

}  // namespace
}  // namespace stowage::testing

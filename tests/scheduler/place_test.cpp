#include <gmock/gmock.h>

#include "planner/verify.hpp"
#include "tests/scheduler/jobs.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

TEST(Place, GivesNoNodeASecondReplicaWhileAnotherHasNone) {
  EXPECT_THAT(targets_of(place_on(cluster_of({"a", "b", "c"}), {job("web", 7)})),
              ElementsAre("a", "b", "c", "a", "b", "c", "a"));
}

TEST(Place, AlternatesZones) {
  Sketch cluster;
  for (const char* name : {"a1", "a2", "a3"}) cluster.add_node(name, 8, 32, "a");
  for (const char* name : {"b1", "b2"}) cluster.add_node(name, 8, 32, "b");
  const Placed placed = place_on(cluster, {job("web", 5)});
  EXPECT_THAT(targets_of(placed), ElementsAre("a1", "b1", "a2", "b2", "a3"));
  EXPECT_EQ(placed.jobs[0].nodes, 5);
  EXPECT_EQ(placed.jobs[0].zones, 2);
}

TEST(Place, CarriesTheTurnOnFromJobToJob) {
  EXPECT_THAT(targets_of(place_on(cluster_of({"a", "b", "c"}), {job("x", 2), job("y", 2), job("z", 1)})),
              ElementsAre("a", "b", "c", "a", "b"));
}

TEST(Place, CarriesItOnBetweenJobsWithOtherCandidates) {
  Sketch cluster = cluster_of({"a", "b", "c", "d"});
  for (const char* name : {"a", "b", "c"}) cluster.node(name).labels["disk"] = "ssd";
  Job choosy = job("y", 1);
  choosy.pod.constraints.node_selector = Selector::equal_to({{"disk", "ssd"}});
  EXPECT_THAT(targets_of(place_on(cluster, {job("x", 1), choosy, job("z", 2)})),
              ElementsAre("a", "b", "c", "d"));
}

TEST(Place, PassesOverFullNodesAndComesBackToThoseThatSpreadRefused) {
  Sketch cluster;
  for (const char* name : {"a1", "a2", "a3"}) cluster.add_node(name, 8, 32, "a");
  cluster.add_node("b1", 8, 32, "b");
  cluster.add_node("b2", 0.5, 32, "b");
  Job web = job("web", 6);
  web.pod.constraints.spread = {{app_is("web"), zone_key}};
  EXPECT_THAT(targets_of(place_on(cluster, {web})), UnorderedElementsAre("a1", "a2", "a3", "b1", "b1", "b1"));
}

TEST(Place, PlacesAGangWholeOrNotAtAll) {
  const Placed placed =
      place_on(cluster_of({"a", "b", "c"}), {as_gang(job("big", 4, 6)), as_gang(job("fits", 3, 6))});
  EXPECT_EQ(placed.jobs[0].placed, 0);
  EXPECT_THAT(targets_of(placed), ElementsAre("a", "b", "c"));
  ASSERT_EQ(placed.plan.creates.size(), 1);
  EXPECT_EQ(placed.plan.creates[0].job, "fits");
  EXPECT_EQ(place_on(cluster_of({"a", "b", "c"}), {as_gang(job("big", 4, 6))}).jobs[0].room_for, 3);
}

TEST(Place, CountsTheNodesForEachReason) {
  Sketch cluster = cluster_of({"a", "b", "c", "d"}, 2);
  cluster.node("c").taints = {{"gpu", "yes"}};
  cluster.node("d").cordoned = true;
  const Placed placed = place_on(cluster, {job("web", 3, 2)});
  EXPECT_EQ(placed.jobs[0].waiting(), 1);
  EXPECT_THAT(placed.jobs[0].obstacles, ElementsAre(Obstacle{"capacity", "not enough cpu", 2},
                                                    Obstacle{"node-state", "the node is cordoned", 1},
                                                    Obstacle{"taint", "it does not tolerate gpu=yes", 1}));
  EXPECT_THAT(placed.plan.notes.left_pending, ElementsAre("shop/web-2"));
}

TEST(Place, KeepsToOneANodeWhenAsked) {
  Job web = job("web", 3);
  web.one_per_node = true;
  const Placed placed = place_on(cluster_of({"a", "b"}), {web});
  EXPECT_THAT(targets_of(placed), ElementsAre("a", "b"));
  EXPECT_THAT(placed.jobs[0].obstacles,
              ElementsAre(Obstacle{"one-per-node", "it holds a replica already", 2}));
}

TEST(Place, ServesHigherPrioritiesFirst) {
  Job urgent = job("urgent", 1, 8);
  urgent.pod.priority = 10;
  EXPECT_THAT(moves_of(place_on(cluster_of({"a"}), {job("idle", 1, 8), urgent}).plan),
              ElementsAre("shop/urgent-0 >a"));
}

TEST(Place, WaitsForAJobThatIsListedLaterAndThatItNeeds) {
  Job follower = job("cache", 1);
  follower.pod.constraints.affinity = {pods_of("db")};
  EXPECT_THAT(moves_of(place_on(cluster_of({"a", "b"}), {follower, job("db", 1)}).plan),
              ElementsAre("shop/db-0 >a", "shop/cache-0 >a"));
}

TEST(Place, CountsADeploymentsRunningReplicas) {
  Sketch cluster = cluster_of({"a", "b", "c"});
  Pod& running = cluster.add_pod("web-1", "b", 1, 0);
  running.workload = "shop/ReplicaSet/web-5d9";
  running.labels["pod-template-hash"] = "5d9";
  cluster.add_pod("other-1", "a", 4);
  cluster.add_pod("other-2", "c", 4);
  Job web = job("web", 3);
  web.kind = Job::Kind::deployment;
  const Placed placed = place_on(cluster, {web});
  EXPECT_EQ(placed.jobs[0].existing, 1);
  EXPECT_THAT(moves_of(placed.plan), ElementsAre("shop/web-0 >a", "shop/web-1 >c"));
  EXPECT_EQ(placed.plan.waves[0][0].workload, running.workload);
}

TEST(Place, SendsAStatefulSetsPodToTheVolumeThatItLeft) {
  Sketch cluster = cluster_of({"a", "b"});
  cluster.rest.volumes["shop/data-db-0"] = {.name = "pv", .reach = {nodes_with(host_key, {"b"})}};
  Job db = job("db", 2);
  db.kind = Job::Kind::stateful_set;
  db.claim_templates = {"data"};
  EXPECT_THAT(moves_of(place_on(cluster, {db}).plan), ElementsAre("shop/db-0 >b", "shop/db-1 >a"));
}

TEST(Place, TakesGpuForTheClustersOwnKind) {
  Sketch cluster = cluster_of({"a", "b"});
  cluster.node("b").allocatable["nvidia.com/gpu"] = 1000;
  Job train = job("train", 2);
  train.pod.requests["gpu"] = 1000;
  EXPECT_THAT(targets_of(place_on(cluster, {train})), ElementsAre("b"));
}

TEST(Place, RefusesWhatItDoesNotModel) {
  Job gated = job("gated", 1);
  gated.pod.unsupported = {"device claim"};
  Job unbound = job("unbound", 1);
  unbound.pod.claims = {"shop/new"};
  const Placed placed = place_on(cluster_of({"a"}), {gated, unbound});
  EXPECT_THAT(placed.jobs[0].refusal, HasSubstr("device claim"));
  EXPECT_THAT(placed.jobs[1].refusal, HasSubstr("volume claim that is unbound"));
  EXPECT_THAT(placed.plan.waves, IsEmpty());
}

TEST(Place, WritesAPlanThatIsStaleOnceApplied) {
  const Sketch cluster = cluster_of({"a", "b"});
  const Plan plan = place_on(cluster, {job("web", 2)}).plan;
  const Snapshot later = after(cluster.snapshot(), plan);
  EXPECT_EQ(later.pods.at(1).node, "b");
  EXPECT_EQ(verify(later, cluster.settings, plan).violation->rule, "stale");
}

}  // namespace
}  // namespace stowage::testing

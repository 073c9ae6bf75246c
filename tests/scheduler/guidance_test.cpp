#include "scheduler/guidance.hpp"

#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "scheduler/arrived_nodes.hpp"
#include "scheduler/rebalance.hpp"
#include "scheduler/recover.hpp"
#include "tests/scheduler/jobs.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// The chosen plan moves web-1, of 6 cores, from a to b, and releases a.
class Guided : public ::testing::Test {
 protected:
  Guided() {
    cluster.add_pod("web-1", "a", 6);
    chosen.waves[0][0].workload = workload;
    chosen.kept = {"b"};
    chosen.replicas = {{workload, "a", 0}, {workload, "b", 1}};
  }

  /// The cluster in which web-1 has been replaced by a pod on `node`.
  static Sketch renamed(const std::string& node, const Names& nodes = {"a", "b"}) {
    Sketch later = cluster_of(nodes);
    later.add_pod("web-new", node, 6);
    return later;
  }

  const std::string workload = "web";
  Sketch cluster = cluster_of({"a", "b"});
  Plan chosen = plan_of({{"web-1 a>b"}}, {"a"});
};

TEST_F(Guided, LeavesRoomForItsMovesAndUsesReleasedNodesLast) {
  const Placed placed = place_on(cluster, {job("x", 5)}, &chosen);
  EXPECT_THAT(targets_of(placed), ElementsAre("b", "b", "a", "a"));
  EXPECT_THAT(placed.reopened, ElementsAre("a"));
  EXPECT_EQ(placed.jobs[0].obstacles.at(1).rule, "chosen-plan");
  EXPECT_THAT(placed.warnings, IsEmpty());
}

TEST_F(Guided, BooksNoRoomTwiceOnceItIsApplied) {
  EXPECT_THAT(targets_of(place_on(renamed("b"), {job("x", 3)}, &chosen)), ElementsAre("b", "b", "a"));
  const Placed placed = place_on(renamed("b", {"b"}), {job("x", 2)}, &chosen);
  EXPECT_THAT(targets_of(placed), ElementsAre("b", "b"));
  EXPECT_THAT(placed.warnings, IsEmpty());
}

TEST_F(Guided, KeepsTheRoomForARenamedPodThatHasYetToArrive) {
  for (const char* node : {"", "a"}) {
    EXPECT_THAT(targets_of(place_on(renamed(node), {job("x", 3)}, &chosen)), ElementsAre("b", "b", "a"));
  }
}

TEST_F(Guided, KeepsNoRoomForAWorkloadThatHasGone) {
  EXPECT_EQ(targets_of(place_on(cluster_of({"a", "b"}), {job("x", 8)}, &chosen)), Names(8, "b"));
}

TEST_F(Guided, PutsNothingInTheWayOfAnArrival) {
  Job shy = job("shy", 1);
  shy.pod.constraints.anti_affinity = {pods_of("web")};
  EXPECT_THAT(place_on(cluster, {shy}, &chosen).plan.waves, IsEmpty());
}

TEST_F(Guided, ReopensOneReleasedNodeAtATime) {
  const Plan drastic = plan_of({}, {"a", "b", "c"});
  EXPECT_THAT(targets_of(place_on(cluster_of({"a", "b", "c"}, 2), {job("x", 1), job("y", 2)}, &drastic)),
              ElementsAre("a", "a", "b"));
}

TEST_F(Guided, KeepsToTheMaximaThatItsReleasesLeave) {
  cluster.settings.queues = {{.name = "default", .share = {0.5, 0.875}}};
  EXPECT_THAT(targets_of(place_on(cluster, {job("x", 2)}, &chosen)), ElementsAre("b", "a"));
}

TEST_F(Guided, LetsNoReceiverEndHot) {
  cluster.add_node("c");
  cluster.add_node("d");
  cluster.add_pod("db-1", "c", 1);
  cluster.add_pod("big-1", "c", 6).opted_out = true;
  cluster.add_pod("log-1", "d", 1);
  chosen.kept = {"b", "c", "d"};
  EXPECT_THAT(moves_of(rebalance(cluster.snapshot(), cluster.settings, {}, {&chosen}).plan),
              ElementsAre("db-1 c>d"));
}

TEST_F(Guided, BringsItsLimits) {
  chosen.settings.emplace().limits.ceiling.cpu = 0.875;
  EXPECT_THAT(targets_of(place_on(cluster, {job("x", 4)}, &chosen)), ElementsAre("b", "a"));
}

TEST_F(Guided, IsReportedAsStaleForOtherNodes) {
  cluster.add_node("new");
  EXPECT_THAT(place_on(cluster, {job("x", 1)}, &chosen).warnings,
              ElementsAre(HasSubstr("stale: it does not know new")));
  EXPECT_THAT([&] { place_on(cluster_of({"p", "q"}), {job("x", 1)}, &chosen); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("stale")));
}

TEST_F(Guided, AppliesToRecoveryAndRebalancing) {
  cluster.add_node("c");
  cluster.add_node("d");
  cluster.add_pod("db-1", "c", 3);
  cluster.add_pod("big-1", "c", 5).opted_out = true;
  cluster.add_pod("log-1", "d", 1);
  chosen.kept = {"b", "c", "d"};
  const Snapshot snapshot = cluster.snapshot();
  EXPECT_THAT(moves_of(rebalance(snapshot, cluster.settings).plan), ElementsAre("db-1 c>b"));
  EXPECT_THAT(moves_of(rebalance(snapshot, cluster.settings, {}, {&chosen}).plan), ElementsAre("db-1 c>d"));
  EXPECT_THAT(moves_of(recover(snapshot, cluster.settings, {{"c"}}, {&chosen}).plan),
              ElementsAre("db-1 c>d"));
  EXPECT_THAT(recover(snapshot, cluster.settings, {{"a"}}, {&chosen}).warnings,
              ElementsAre(HasSubstr("both move web-1")));
}

/// The chosen plan replaces a by two nodes of one type: new-1 for web-1, of 6 cores, and new-2 for db-1,
/// of 1.
class GuidedToNewNodes : public ::testing::Test {
 protected:
  GuidedToNewNodes() {
    cluster.add_pod("web-1", "a", 6);
    cluster.add_pod("db-1", "a", 1);
    chosen.waves[0][0].workload = "web";
    chosen.waves[0][1].workload = "db";
    chosen.provision = {{"new-1", "small", "", "a"}, {"new-2", "small", "", "a"}};
    chosen.kept = {"new-1", "new-2"};
    chosen.replicas = {{"db", "a", 0}, {"db", "new-2", 1}, {"web", "a", 0}, {"web", "new-1", 1}};
  }

  static Node& bring(Sketch& to, const std::string& name) {
    Node& node = to.add_node(name);
    node.instance_type = "small";
    return node;
  }

  Sketch cluster = cluster_of({"a"});
  Plan chosen = plan_of({{"web-1 a>new-1", "db-1 a>new-2"}}, {"a"});
};

TEST_F(GuidedToNewNodes, PlacesNothingOnANodeThatHasNotCome) {
  const Placed placed = place_on(cluster, {job("x", 3)}, &chosen);
  EXPECT_THAT(targets_of(placed), ElementsAre("a"));
  EXPECT_THAT(placed.warnings,
              ElementsAre(HasSubstr("2 nodes that the snapshot does not have yet (new-1, new-2)")));
  EXPECT_THAT(placed.plan.provision, IsEmpty());
}

TEST_F(GuidedToNewNodes, WarnsOfMovingAPodThatAwaitsItsNode) {
  cluster.add_node("b");
  chosen.kept.emplace_back("b");
  const Recovered recovered = recover(cluster.snapshot(), cluster.settings, {{"a"}}, {&chosen});
  EXPECT_THAT(targets_of(recovered), ElementsAre("b", "b"));
  EXPECT_THAT(recovered.warnings, ElementsAre(HasSubstr("does not have yet"), HasSubstr("both move")));
}

TEST_F(GuidedToNewNodes, KeepsTheRoomOnOneThatHasComeUnderAnotherName) {
  bring(cluster, "ip-7");
  const Placed placed = place_on(cluster, {job("x", 4)}, &chosen);
  EXPECT_THAT(targets_of(placed), ElementsAre("ip-7", "ip-7", "a"));
  EXPECT_THAT(placed.warnings, ElementsAre(HasSubstr("yet (new-2)")));
}

TEST_F(GuidedToNewNodes, TellsLikeNodesApartByTheirPodsOnceItIsApplied) {
  Sketch later;
  bring(later, "ip-1");
  bring(later, "ip-2");
  later.add_pod("db-new", "ip-1", 1);
  later.add_pod("web-new", "ip-2", 6);
  EXPECT_THAT(with_arrived_nodes(later.snapshot(), chosen).kept, ElementsAre("ip-2", "ip-1"));
  EXPECT_FALSE(shares_no_node(later.snapshot(), chosen));
  const Placed placed = place_on(later, {job("x", 9)}, &chosen);
  EXPECT_EQ(placed.jobs[0].placed, 9);
  EXPECT_THAT(placed.warnings, IsEmpty());
}

TEST_F(GuidedToNewNodes, TakesNoOtherKindOfNodeForANewOne) {
  bring(cluster, "other-type").instance_type = "large";
  bring(cluster, "other-zone").zone = "west";
  bring(cluster, "other-pool").pool = "batch";
  bring(cluster, "spot").labels["karpenter.sh/capacity-type"] = "spot";
  EXPECT_EQ(with_arrived_nodes(cluster.snapshot(), chosen), chosen);
  const Sketch elsewhere = cluster_of({"p", "q"});
  EXPECT_TRUE(shares_no_node(elsewhere.snapshot(), chosen));
  EXPECT_THROW(place_on(elsewhere, {job("x", 1)}, &chosen), InputError);
}

}  // namespace
}  // namespace stowage::testing

#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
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

}  // namespace
}  // namespace stowage::testing

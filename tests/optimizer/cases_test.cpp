// Small clusters of the kinds on which deschedulers and autoscalers have been reported to go wrong.

#include <gmock/gmock.h>

#include "formats/snapshot_reader.hpp"
#include "tests/optimizer/fronts.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::MatchesRegex;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;

class Case : public ::testing::Test, protected Sketch {
 protected:
  void add_nodes(const std::vector<std::string>& names, double cores = 8, double gib = 32) {
    for (const std::string& name : names) add_node(name, cores, gib);
  }

  Front front() const { return Front(*this); }
};

SpreadConstraint soft_spread(const std::string& key) {
  return {.selector = app_is("web"), .topology_key = key, .hard = false};
}

TEST_F(Case, AHotNodeShedsThePodThatHasSomewhereToGo) {
  add_nodes({"a", "b"}, 10);
  add_replicas("web", {"a", "b"}, {.anti_affinity = {pods_of("web")}});
  pod("web-1").requests["cpu"] = 5000;
  add_pod("batch-1", "a", 4);
  const Front found = front();
  EXPECT_THAT(moves_of(found.best(Objective::occupancy)), ElementsAre("batch-1 a>b"));
  EXPECT_THAT(found.every_move(), Each(Not(StartsWith("web-1"))));
}

TEST_F(Case, APodThatOverloadsAnyNodeStays) {
  add_nodes({"a", "b"}, 8, 10);
  add_pod("big-1", "a", 1, 8);
  EXPECT_THAT(front().every_move(), IsEmpty());
}

TEST_F(Case, SoftSpreadMovesNothingWhenTheOtherNodeIsTainted) {
  add_nodes({"a", "b"});
  node("b").taints = {{"team", "ml"}};
  add_replicas("web", {"a", "a"}, {.spread = {soft_spread(host_key)}});
  EXPECT_THAT(front().every_move(), IsEmpty());
}

TEST_F(Case, SkewIsMeasuredOverTheNodesThatThePodsMayUse) {
  add_nodes({"a", "b", "c", "d"});
  add_replicas("web", {"a", "a", "b", "b"},
               {.node_affinity = nodes_with(host_key, {"a", "b"}), .spread = {{app_is("web"), host_key}}});
  EXPECT_THAT(inspect(snapshot(), settings).breaches, IsEmpty());
  const Plan best = front().best(Objective::quality);
  EXPECT_EQ(best.objectives[Objective::quality], 1);
  EXPECT_THAT(moves_of(best), IsEmpty());
}

TEST_F(Case, OpposedSoftSpreadsAreNotUndoneByASecondRun) {
  for (const char* name : {"a", "b", "c"}) add_node(name, 8, 32, "z1");
  add_node("d", 8, 32, "z2");
  add_replicas("web", {"a", "a", "a", "a", "b", "b"},
               {.spread = {soft_spread(zone_key), soft_spread(host_key)}});
  Plan first = front().best(Objective::quality);
  EXPECT_THAT(moves_of(first), Not(IsEmpty()));
  EXPECT_LT(first.objectives[Objective::quality], 1);
  first.release.clear();
  const Plan second = Front(after(snapshot(), first), settings).best(Objective::quality);
  EXPECT_THAT(moves_of(second), IsEmpty());
}

TEST_F(Case, OneLargePodIsMovedRatherThanManySmallOnes) {
  add_nodes({"a", "b"}, 10);
  add_pod("base-1", "a").opted_out = true;
  add_replicas("small", {"a", "a", "a"});
  add_pod("large-1", "a");
  for (const auto& [name, used] :
       std::map<std::string, double>{{"base", 5.6}, {"small", 0.3}, {"large", 2.5}}) {
    rest.forecast.workloads[name]["cpu"] = cores({used});
  }
  settings.limits.ceiling.cpu = 0.7;
  EXPECT_THAT(moves_of(front().best(Objective::occupancy)), ElementsAre("large-1 a>b"));
}

TEST_F(Case, EquallyIdleNodesAreMergedIntoOne) {
  add_nodes({"a", "b", "c"}, 10, 40);
  add_replicas("web", {"a", "b", "c"}, {}, 1.5, 6);
  const Plan best = front().best(Objective::resource);
  EXPECT_THAT(best.release, SizeIs(2));
  EXPECT_THAT(moves_of(best), SizeIs(2));
}

TEST_F(Case, ANodeWithOnlyDaemonSetPodsIsReleasedWithNoMove) {
  add_nodes({"a", "b", "c", "d"});
  add_replicas("web", {"a", "b", "c"});
  add_replicas("agent", {"a", "b", "c", "d"});
  for (const char* name : {"agent-1", "agent-2", "agent-3", "agent-4"}) pod(name).node_bound = true;
  const Plan best = front().best(Objective::loss);
  EXPECT_THAT(best.release, ElementsAre("d"));
  EXPECT_THAT(moves_of(best), IsEmpty());
}

TEST_F(Case, TwoNodesAreMergedOntoAnEmptyOneThatCostsLess) {
  add_nodes({"a", "b"});
  add_node("c", 8, 64);
  add_replicas("web", {"a", "b"}, {}, 3, 25);
  EXPECT_THAT(front().best(Objective::resource).release, ElementsAre("a", "b"));
}

TEST_F(Case, AnEmptiedNodeStillCountsForHardSpread) {
  add_nodes({"a", "b", "c", "d", "e"});
  add_replicas("web", {"a", "b", "c", "d", "e"}, {.spread = {{app_is("web"), host_key}}});
  EXPECT_THAT(front().every_move(), IsEmpty());
  EXPECT_EQ(verify(snapshot(), settings, plan_of({{"web-5 e>a"}}, {"e"})).violation.value().rule,
            "topology-spread");
}

TEST_F(Case, BrokenHardSpreadIsAcceptedNeverWorsenedAndMended) {
  add_nodes({"a", "b", "c"});
  add_replicas("web", {"a", "a", "a", "b", "b"}, {.spread = {{app_is("web"), host_key}}});
  const Front found = front();
  EXPECT_THAT(moves_of(found.best(Objective::quality)), ElementsAre(MatchesRegex("web-[123] a>c")));
  EXPECT_THAT(found.every_move(), Each(Not(HasSubstr(">a"))));
}

TEST_F(Case, APodUnderTwoBudgetsIsHeldAndBothAreNamed) {
  add_nodes({"a", "b"});
  add_pod("web-1", "a");
  add_pod("db-1", "b").opted_out = true;
  add_budget("first", "web", 1);
  add_budget("second", "web", 1);
  const Front found = front();
  EXPECT_THAT(found.every_move(), IsEmpty());
  EXPECT_THAT(found.run.summary.blockers,
              Contains(Blocker{"a", "web-1", "budget", "selected by first and second"}));
}

TEST_F(Case, TerminatingPodsOnADeadNodeAreFlaggedAndNotMoved) {
  add_nodes({"a", "b"});
  node("a").ready = false;
  add_replicas("web", {"a", "b"});
  terminate(pod("web-1"), 3600);
  terminate(add_pod("db-0", "a"), 3600).controller = Controller::stateful_set;
  const Front found = front();
  EXPECT_THAT(found.every_move(), IsEmpty());
  EXPECT_THAT(found.best(Objective::resource).release, IsEmpty());
  EXPECT_THAT(found.run.summary.blockers,
              ElementsAre(Blocker{"a", "db-0", "unreachable", "its StatefulSet has no replacement yet"}));
  const Inspection::SickNode sick = inspect(snapshot(), settings).sick_nodes.at(0);
  EXPECT_EQ(sick.name, "a");
  EXPECT_EQ(sick.health.grade, Grade::fatal);
}

TEST_F(Case, TheNodeThatCanGoIsReleasedAndTheOthersBlockerIsNamed) {
  add_nodes({"a", "b"});
  add_replicas("web", {"a", "b"});
  add_pod("cache-1", "a").local_storage = true;
  const Plan best = front().best(Objective::resource);
  EXPECT_THAT(best.release, ElementsAre("b"));
  EXPECT_THAT(best.notes.blockers, ElementsAre(Blocker{"a", "cache-1", "local-storage"}));
}

/// A node with so many cores, and a Pending pod whose container and sidecar ask for one each.
Snapshot sidecar_and_node_of(const std::string& cpu) {
  const Scratch scratch;
  const auto dump = scratch.write("dump.json", R"({"kind": "List", "items": [
    {"kind": "Node", "metadata": {"name": "a"},
     "status": {"allocatable": {"cpu": ")" + cpu + R"(", "memory": "8Gi", "pods": "110"},
                "conditions": [{"type": "Ready", "status": "True"}]}},
    {"kind": "Pod", "metadata": {"name": "web", "namespace": "shop"}, "status": {"phase": "Pending"},
     "spec": {"containers": [{"name": "web", "resources": {"requests": {"cpu": "1"}}}],
              "initContainers": [{"name": "proxy", "restartPolicy": "Always",
                                  "resources": {"requests": {"cpu": "1"}}}]}}]})");
  return read_snapshot(std::array{dump}).snapshot;
}

TEST_F(Case, ASidecarNeedsRoomBesideItsContainer) {
  const Front tight(sidecar_and_node_of("1500m"), settings);
  EXPECT_THAT(tight.every_move(), IsEmpty());
  EXPECT_THAT(tight.plans.at(0).notes.left_pending, ElementsAre("shop/web"));
  EXPECT_THAT(Front(sidecar_and_node_of("2"), settings).every_move(), ElementsAre("shop/web >a"));
}

TEST_F(Case, APodStaysInTheZoneOfItsDisk) {
  add_node("a", 8, 32, "z1");
  add_node("b", 8, 32, "z2").scale_down_disabled = true;
  add_pod("db-0", "a").controller = Controller::stateful_set;
  EXPECT_THAT(front().every_move(), Contains("db-0 a>b"));
  add_volume("db-0").reach = {nodes_with(zone_key, {"z1"})};
  EXPECT_THAT(front().every_move(), IsEmpty());
}

// The duties and the limits that shape a whole plan.

TEST_F(Case, EveryPlanPlacesThePendingPodOfHighestPriority) {
  add_node("a");
  add_replicas("batch", {"", ""}, {}, 4);
  add_pod("urgent-1", "", 8).priority = 10;
  EXPECT_THAT(front().every_move(), ElementsAre("urgent-1 >a"));
}

TEST_F(Case, RoomIsMadeForAPendingPod) {
  add_nodes({"a", "b"});
  add_replicas("web", {"a", "b"}, {}, 3);
  add_pod("big-1", "", 7);
  for (const Plan& plan : front().plans) EXPECT_THAT(plan.notes.left_pending, IsEmpty());
}

TEST_F(Case, EveryPlanEmptiesAFatalNode) {
  add_nodes({"a", "b"});
  node("a").alerts = {{"fire", Severity::p0}};
  add_pod("web-1", "a");
  EXPECT_THAT(front().every_move(), ElementsAre("web-1 a>b"));
}

TEST_F(Case, ANodeUnderTheFloorIsReleasedOrElseReported) {
  add_nodes({"a", "b", "c"});
  add_pod("db-1", "a", 4).opted_out = true;
  add_pod("web-1", "b");
  add_pod("cache-1", "c").opted_out = true;
  settings.limits.floor = 0.3;
  for (const Plan& plan : front().plans) {
    EXPECT_THAT(plan.release, ElementsAre("b"));
    EXPECT_THAT(plan.notes.under_floor, ElementsAre("c"));
  }
}

TEST_F(Case, TheReserveKeepsAnEmptyNode) {
  add_nodes({"a", "b", "c"});
  add_pod("web-1", "a", 6);
  settings.limits.reserve = 0.5;
  EXPECT_THAT(front().best(Objective::resource).release, SizeIs(1));
}

TEST_F(Case, StuckPodsAreClearedOnlyWithLeave) {
  add_node("a");
  add_pod("web-1", "a");
  terminate(add_pod("old-1", "a"), 3600);
  EXPECT_THAT(front().best(Objective::residual).cleanup, IsEmpty());
  settings.allow.cleanup = true;
  EXPECT_THAT(front().best(Objective::residual).cleanup, ElementsAre("old-1"));
}

TEST_F(Case, AClusterWithNoPodOrNoNodeStillHasAPlan) {
  EXPECT_THAT(front().plans, SizeIs(1));
  add_pod("web-1", "");
  EXPECT_THAT(front().plans.at(0).notes.left_pending, ElementsAre("web-1"));
  Sketch idle;
  idle.add_node("a");
  EXPECT_THAT(Front(idle).best(Objective::resource).release, ElementsAre("a"));
}

}  // namespace
}  // namespace stowage::testing

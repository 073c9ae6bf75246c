#include <gmock/gmock.h>

#include "tests/optimizer/fronts.hpp"

namespace stowage::testing {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::Not;

Sketch two_nodes() {
  Sketch sketch;
  sketch.add_node("a", 4);
  sketch.add_node("b", 4);
  return sketch;
}

void expect_kept_on_standby(const Sketch& sketch, const std::string& node) {
  const Front front(sketch);
  for (const Plan& plan : front.plans) EXPECT_THAT(plan.release, Not(Contains(node)));
  EXPECT_THAT(front.run.summary.blockers,
              Contains(AllOf(Field(&Blocker::node, node), Field(&Blocker::reason, "standby"))));
}

TEST(Standby, AStatefulSetsPodThatIsRestartingKeepsItsNode) {
  Sketch sketch = two_nodes();
  terminate(sketch.add_pod("db-0", "a")).controller = Controller::stateful_set;
  expect_kept_on_standby(sketch, "a");
}

TEST(Standby, APendingPodKeepsTheNodeWhereAnotherIsStopping) {
  Sketch sketch = two_nodes();
  sketch.add_pod("db-1", "b", 4).opted_out = true;
  terminate(sketch.add_pod("web-1", "a", 3));
  sketch.add_pod("web-2", "", 3);
  expect_kept_on_standby(sketch, "a");
}

TEST(Standby, APendingPodKeepsTheOnlyNodeForItWhileThatIsShut) {
  for (const Node& state : {Node{.taints = {{"node.kubernetes.io/unschedulable"}}, .cordoned = true},
                            Node{.ready = false}, Node{.taints = {{"node.cilium.io/agent-not-ready"}}}}) {
    Sketch sketch = two_nodes();
    Node& large = sketch.add_node("large", 16);
    large.taints = state.taints;
    large.cordoned = state.cordoned;
    large.ready = state.ready;
    sketch.add_pod("train-1", "", 12);
    expect_kept_on_standby(sketch, "large");
  }
}

TEST(Standby, NoShutNodeIsKeptForAPodThatHasAnotherOrMayNeverUseIt) {
  Sketch sketch = two_nodes();
  sketch.node("b").cordoned = true;
  sketch.add_node("large", 16).taints = {{"team", "ml"}};
  sketch.add_pod("web-1", "", 1);
  sketch.add_pod("train-1", "", 12);
  EXPECT_THAT(Front(sketch).best(Objective::resource).release, ::testing::ElementsAre("b", "large"));
}

TEST(Standby, ADeploymentKeepsItsNodeOnlyWhileAllItsPodsAreStopping) {
  Sketch sketch = two_nodes();
  const auto add_pod_of = [&](const std::string& hash, const std::string& node) -> Pod& {
    Pod& pod = sketch.add_pod("web-" + hash, node);
    pod.workload = "shop/ReplicaSet/web-" + hash;
    pod.labels["pod-template-hash"] = hash;
    return pod;
  };
  terminate(add_pod_of("old", "a"));
  expect_kept_on_standby(sketch, "a");
  add_pod_of("new", "b").opted_out = true;
  EXPECT_THAT(Front(sketch).best(Objective::resource).release, Contains("a"));
}

TEST(Standby, TwoPendingPodsDoNotCountOnTheSameRoom) {
  Sketch sketch = two_nodes();
  terminate(sketch.add_pod("old-1", "b", 3));
  sketch.add_replicas("web", {"", ""}, {}, 3);
  expect_kept_on_standby(sketch, "b");
}

TEST(Standby, ReplicasThatMayNotShareAHostKeepOneEach) {
  Sketch sketch = two_nodes();
  sketch.add_replicas("web", {"", ""}, {.anti_affinity = {pods_of("web")}});
  for (const char* pod : {"web-1", "web-2"}) sketch.pod(pod).unsupported = {"scheduling gate"};
  for (const char* node : {"a", "b"}) expect_kept_on_standby(sketch, node);
}

TEST(Standby, TheRoomOfAClearedStatefulSetPodIsNotGivenAway) {
  Sketch sketch = two_nodes();
  sketch.settings.allow.cleanup = true;
  terminate(sketch.add_pod("db-0", "a", 3), 3600).controller = Controller::stateful_set;
  sketch.add_pod("web-1", "b", 2);
  EXPECT_THAT(Front(sketch).every_move(), IsEmpty());
}

TEST(Standby, PodsHeldOnADeadNodeKeepAHealthyOne) {
  Sketch sketch = two_nodes();
  sketch.settings = {};
  sketch.node("a").ready = false;
  sketch.add_pod("web-1", "a");
  expect_kept_on_standby(sketch, "b");
}

TEST(Standby, PodsOnANodeThatAnotherToolIsRemovingKeepAnother) {
  Sketch sketch = two_nodes();
  sketch.node("a").being_removed = true;
  sketch.add_replicas("web", {"a", "a"});
  expect_kept_on_standby(sketch, "b");
}

TEST(Standby, AVolumeThatNoPodMountsKeepsItsOnlyNode) {
  Sketch sketch = two_nodes();
  sketch.rest.volumes["shop/data"] = {.name = "disk", .reach = {nodes_with(host_key, {"b"})}};
  expect_kept_on_standby(sketch, "b");
}

TEST(Standby, ASpreadKeepsItsLeastNumberOfDomains) {
  Sketch sketch;
  for (const char* name : {"a", "b", "c"}) sketch.add_node(name, 4, 32, name);
  sketch.add_replicas("web", {"a", "b"}, {.spread = {{app_is("web"), zone_key, 1, 3}}});
  expect_kept_on_standby(sketch, "c");
}

TEST(Standby, TheRoomForAGatedPodIsNotGivenAway) {
  Sketch sketch = two_nodes();
  sketch.add_pod("db-1", "a", 1).opted_out = true;
  sketch.add_pod("web-1", "b", 2);
  sketch.add_pod("batch-1", "", 3).unsupported = {"scheduling gate"};
  EXPECT_THAT(Front(sketch).every_move(), IsEmpty());
}

}  // namespace
}  // namespace stowage::testing

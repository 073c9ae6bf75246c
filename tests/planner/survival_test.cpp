#include <gmock/gmock.h>

#include "planner/inspect.hpp"
#include "tests/planner/verify_fixture.hpp"

namespace stowage::testing {
namespace {

class Surviving : public Verify {
 protected:
  Surviving() { settings.survive = Survive::node; }
};

TEST_F(Surviving, RoomInSumIsNotEnough) {
  add_node("d", 8, 32, "z2");
  add_pod("db-1", "a", 5);
  add_pod("web-1", "b", 4);
  add_pod("api-1", "c", 4);
  EXPECT_EQ(fault({}, {"d"}),
            "0 survive: after the loss of a, the other kept nodes would have no place for db-1");
  EXPECT_EQ(fault({{"api-1 c>b"}}, {"d"}), valid);
}

TEST_F(Surviving, ALargeClusterIsSearchedBeyondItsRoomiestNodes) {
  std::vector<std::string> hosts = {"a", "b", "c"};
  for (int number = 0; number < 200; ++number) hosts.push_back(add_node("n" + std::to_string(number)).name);
  add_replicas("web", hosts, {.anti_affinity = {pods_of("web")}});
  // In every order, more than a shortlist of nodes that refuse a replica come before the one that takes it.
  for (int number = 0; number < 100; ++number)
    node("n" + std::to_string(number)).allocatable = Sketch().add_node("", 2, 2).allocatable;
  add_node("spare", 4, 4);
  EXPECT_EQ(inspect(snapshot(), settings).exposure.node.pods, 0);
  node("spare").cordoned = true;
  EXPECT_EQ(inspect(snapshot(), settings).exposure.node.pods, 1);
}

TEST_F(Surviving, AntiAffinityNeedsASpareNode) {
  add_replicas("web", {"a", "b"}, {.anti_affinity = {pods_of("web")}});
  EXPECT_THAT(fault({}, {"c"}), ::testing::StartsWith("0 survive"));
  settings.survive = Survive::none;
  EXPECT_EQ(verify(snapshot(), settings, plan_of({}, {"c"})).summary.exposure.value().node,
            (Stranding{1, "a", {"web-1"}}));
}

TEST_F(Surviving, ALostZoneTakesNoPartInASpread) {
  add_replicas("web", {"a", "c", "c"},
               {.spread = {{.selector = app_is("web"), .topology_key = zone_key, .hard = true}}});
  EXPECT_EQ(inspect(snapshot(), settings).exposure.zone.pods, 0);
  for (const char* name : {"web-1", "web-2", "web-3"}) pod(name).constraints.spread[0].min_domains = 2;
  EXPECT_EQ(inspect(snapshot(), settings).exposure.zone, (Stranding{2, "z2", {"web-2", "web-3"}}));
}

TEST_F(Surviving, AZoneNeedsRoomInAnother) {
  add_pod("web-1", "a");
  EXPECT_EQ(fault({}, {"c"}), valid);
  settings.survive = Survive::zone;
  EXPECT_THAT(fault({}, {"c"}), ::testing::HasSubstr("after the loss of a zone"));
}

TEST_F(Surviving, AHeldPodNeedsAPlaceToo) {
  add_pod("web-1", "a").opted_out = true;
  EXPECT_EQ(fault({}, {"c"}), valid);
  EXPECT_THAT(fault({}, {"b", "c"}), ::testing::StartsWith("0 survive"));
}

TEST_F(Surviving, WhatTheSnapshotCouldNotSaveIsExcusedAndListed) {
  add_pod("db-1", "a").constraints.node_affinity = nodes_with(host_key, {"a"});
  add_pod("gpu-1", "").constraints.node_affinity = nodes_with(host_key, {"b"});
  add_pod("web-1", "a");
  const Verdict verdict = verify(snapshot(), settings, plan_of({{"gpu-1 >b"}}, {"c"}));
  EXPECT_FALSE(verdict.violation);
  EXPECT_THAT(verdict.excused, ::testing::ElementsAre("db-1", "gpu-1"));
}

TEST_F(Surviving, DutiesComeFirstWhereNothingIsReleased) {
  add_replicas("web", {"a", "b"}, {}, 8);
  add_pod("new-1", "", 8);
  EXPECT_EQ(fault({{"new-1 >c"}}), valid);
}

TEST_F(Surviving, GrowthNeedsRoomForAShareOrForTheAutoscalers) {
  settings.survive = Survive::none;
  add_replicas("web", {"a", "a", "a", "a"}, {}, 2);
  EXPECT_EQ(fault({}, {"b", "c"}), valid);
  settings.growth.share = 0.1;
  EXPECT_THAT(fault({}, {"b", "c"}), ::testing::StartsWith("0 growth"));
  rest.max_replicas[pod("web-1").workload] = 1'000'000'000;
  EXPECT_EQ(fault({}, {"c"}), valid);
  settings.growth.autoscalers = true;
  EXPECT_THAT(fault({}, {"c"}), ::testing::StartsWith("0 growth"));
  EXPECT_EQ(fault({}), valid);
}

}  // namespace
}  // namespace stowage::testing

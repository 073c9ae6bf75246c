#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "tests/planner/verify_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class StartFirst : public Verify {
 protected:
  StartFirst() { settings.allow = {.start_first = true}; }

  Verdict verdict(const std::string& move) const { return verify(snapshot(), settings, plan_of({{move}})); }
};

TEST_F(StartFirst, MovesASoleReplicaThatMayNotBeEvicted) {
  add_deployment("web", {"a"});
  pod("web-1").priority = 2'000'000'000;
  EXPECT_EQ(fault({{"web-1 a>b first"}}, {"a"}), valid);
  EXPECT_EQ(fault({{"web-1 a>b"}}), "1 hold: web-1 may move only by starting first: sole-replica, critical");
}

TEST_F(StartFirst, IsOptIn) {
  add_deployment("web", {"a", "b"});
  settings.allow.start_first = false;
  EXPECT_EQ(fault({{"web-1 a>c first"}}),
            "1 start-first: web-1 may not start first: that needs --allow start-first");
  settings.lift = {{.pods = {.namespaces = {"shop"}}, .start_first = true}};
  EXPECT_EQ(fault({{"web-1 a>c first"}}), valid);
}

TEST_F(StartFirst, SaysWhyAPodCannot) {
  add_pod("db-1", "a").why_not_first = "its Deployment's strategy is Recreate";
  add_deployment("disk", {"a"});
  add_volume("disk-1").single_node = true;
  add_deployment("sick", {"a"});
  pod("sick-1").ready = false;
  add_deployment("new", {""});
  EXPECT_EQ(
      fault({{"db-1 a>b first"}}),
      "1 hold: db-1 is held: sole-replica (it cannot start first: its Deployment's strategy is Recreate)");
  EXPECT_THAT(fault({{"disk-1 a>b first"}}), HasSubstr("only one node at a time"));
  EXPECT_THAT(fault({{"sick-1 a>b first"}}), HasSubstr("it is not Ready"));
  EXPECT_THAT(fault({{"new-1 >b first"}}), StartsWith("1 start-first: new-1 is Pending"));
}

TEST_F(StartFirst, LiftsOnlyABudgetThatWantsTheReplicasKeptUp) {
  add_deployment("web", {"a"});
  add_budget("web", "web", 0);
  EXPECT_THAT(fault({{"web-1 a>b first"}}), HasSubstr("held: budget"));
  rest.budgets[0].yields = true;
  EXPECT_EQ(fault({{"web-1 a>b first"}}), valid);
}

TEST_F(StartFirst, TakesNothingFromABudget) {
  add_deployment("web", std::vector<std::string>(8, "a"));
  add_budget("web", "web", 1);
  EXPECT_EQ(fault({{"web-1 a>b first", "web-2 a>b"}}), valid);
  EXPECT_THAT(fault({{"web-1 a>b", "web-2 a>b"}}), StartsWith("1 budget"));
  EXPECT_THAT(fault({{"web-1 a>b first", "web-2 a>b first", "web-3 a>b first"}}), StartsWith("1 replicas"));
}

TEST_F(StartFirst, NeedsRoomInTheQuotaForEachSecondCopyOfAWave) {
  add_deployment("web", {"a"});
  add_deployment("api", {"a"});
  pod("web-1").quota_use = pod("api-1").quota_use = rest.quota_room = {{"shop/all pods", 1}};
  EXPECT_THAT(fault({{"web-1 a>b first", "api-1 a>b first"}}), StartsWith("1 quota: api-1"));
  EXPECT_EQ(fault({{"web-1 a>b first"}, {"api-1 a>b first"}}), valid);
}

TEST_F(StartFirst, TheOldCopyKeepsItsAntiAffinityAndPortsUntilTheWaveEnds) {
  add_deployment("web", {"a"}, {.anti_affinity = {pods_of("web", zone_key)}, .host_ports = {{80}}});
  add_deployment("api", {"b"}, {.host_ports = {{80}}});
  EXPECT_THAT(fault({{"web-1 a>b first"}}), StartsWith("1 pod-anti-affinity"));
  EXPECT_THAT(fault({{"web-1 a>c first", "api-1 b>a first"}}), StartsWith("1 host-port"));
  EXPECT_EQ(fault({{"web-1 a>c first"}, {"api-1 b>a first"}}), valid);
}

TEST_F(StartFirst, TheOldCopyCountsInASpreadUnlessThatSelectsOnItsHash) {
  add_deployment("web", {"a"},
                 {.spread = {{.selector = app_is("web"), .topology_key = zone_key, .hard = true}}});
  EXPECT_THAT(fault({{"web-1 a>b first"}}), StartsWith("1 topology-spread"));
  pod("web-1").labels["pod-template-hash"] = "5d9";
  pod("web-1").constraints.spread[0].selector = Selector::equal_to(pod("web-1").labels);
  EXPECT_EQ(fault({{"web-1 a>b first"}}), valid);
}

TEST_F(StartFirst, TakesNothingDownAndLosesLess) {
  add_deployment("web", {"a"});
  settings.allow.holds = {Hold::sole_replica};
  const Verdict first = verdict("web-1 a>b first");
  const Verdict evicting = verdict("web-1 a>b");
  EXPECT_THAT(first.outages, ElementsAre());
  EXPECT_THAT(evicting.outages, ElementsAre(pod("web-1").workload));
  EXPECT_EQ(evicting.summary.exposure.value().outages, 1);
  EXPECT_NEAR(first.summary.objectives[Objective::loss], evicting.summary.objectives[Objective::loss] / 2,
              1e-8);
  settings.live_migration = true;
  EXPECT_THROW(verdict("web-1 a>b"), InputError);
  rest.source = Snapshot::Source::csv;
  EXPECT_THAT(verdict("web-1 a>b").outages, ElementsAre());
}

}  // namespace
}  // namespace stowage::testing

#include "planner/inspect.hpp"

#include <gmock/gmock.h>

#include "tests/support/builders.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Inspect : public ::testing::Test, protected Sketch {
 protected:
  Inspect() {
    add_node("a");
    add_node("b");
  }

  Inspection result() const { return inspect(snapshot(), settings); }

  std::vector<std::string> breaches() const {
    std::vector<std::string> lines;
    for (const auto& each : result().breaches) lines.push_back(each.rule + " " + each.pod + "@" + each.node);
    return lines;
  }
};

TEST_F(Inspect, CountsPodsHoldsAndTotals) {
  add_replicas("web", {"a", "b", "", "b"}, {}, 2);
  terminate(pod("web-4"), 3600);
  add_pod("train-1", "a").unsupported = {"device claim"};
  pod("train-1").controller = Controller::job;
  rest.forecast.periods = 2;
  rest.forecast.workloads["web"]["cpu"] = cores({1, 3});
  const Inspection found = result();
  EXPECT_THAT((std::vector{found.nodes, found.pods, found.pending, found.terminating, found.movable,
                           found.workloads}),
              ElementsAre(2, 5, 1, 1, 2, 2));
  EXPECT_EQ(found.holds,
            (std::map<Hold, int>{{Hold::terminating, 1}, {Hold::unsupported, 1}, {Hold::job, 1}}));
  EXPECT_THAT(found.unsupported.at("device claim"), ElementsAre("train-1"));
  ASSERT_EQ(found.stuck.size(), 1U);
  EXPECT_EQ(found.stuck[0].trouble.cause, Stuck::Cause::overdue);
  const Inspection::Total& cpu = found.totals.at(0);
  EXPECT_EQ(cpu.resource, "cpu");
  EXPECT_THAT((std::vector{cpu.allocatable, cpu.requested, cpu.peak_load}),
              ElementsAre(16'000, 7000, 10'000));
}

TEST_F(Inspect, ListsTheRulesAlreadyBroken) {
  add_replicas("web", {"a", "a"}, {.anti_affinity = {pods_of("web")}}, 5);
  add_pod("db-1", "b").constraints.node_affinity = nodes_with(host_key, {"a"});
  EXPECT_THAT(breaches(), ElementsAre("capacity @a", "node-affinity db-1@b", "pod-anti-affinity web-1@a",
                                      "pod-anti-affinity web-2@a"));
}

TEST_F(Inspect, BlamesNoPodForItsNodesStateOrItsOwnFinalizer) {
  node("a").cordoned = true;
  node("a").taints = {{"node.kubernetes.io/unschedulable"}};
  add_pod("web-1", "a").finalizers = {"example.com/keep"};
  pod("web-1").constraints = {
      .affinity = {pods_of("web")}, .anti_affinity = {pods_of("web")}, .host_ports = {{80}}};
  EXPECT_THAT(breaches(), ElementsAre());
}

TEST_F(Inspect, NamesTheFirmestBlockerOfEachNode) {
  add_node("c").control_plane = true;
  add_pod("batch-1", "a").controller = Controller::job;
  add_pod("web-1", "a");
  add_budget("pdb", "web", 0);
  add_pod("agent-1", "b").node_bound = true;
  EXPECT_EQ(result().blockers, (std::vector<Blocker>{{"a", "web-1", "budget", "pdb allows no disruption"},
                                                     {"c", "", "control-plane"}}));
}

TEST_F(Inspect, ReportsTheObjectivesThatCannotVary) {
  add_pod("web-1", "a");
  EXPECT_THAT(result().constant, ElementsAre(Objective::health, Objective::residual, Objective::quality));
}

TEST_F(Inspect, WarnsOfSettingsThatDoNotSuitTheSnapshot) {
  add_pod("web-1", "a");
  EXPECT_THAT(result().warnings, ElementsAre());
  EXPECT_TRUE(result().relative_prices);
  settings.limits.overcommit.cpu = 2;
  node("a").price = 1;
  EXPECT_THAT(result().warnings, ElementsAre(HasSubstr("overcommit is ignored for cpu"),
                                             HasSubstr("1 of 2 nodes have no price")));
  rest.source = Snapshot::Source::csv;
  EXPECT_THAT(result().warnings.at(0), HasSubstr("cpu has no usage or forecast"));
}

TEST(InspectEmpty, AClusterWithNothingInIt) {
  const Inspection found = inspect({}, {});
  EXPECT_EQ(found.nodes, 0);
  EXPECT_EQ(found.objectives, (Objectives{{1, 0, 0, 0, 0, 0, 1}}));
}

}  // namespace
}  // namespace stowage::testing

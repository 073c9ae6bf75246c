// A rule that is only listed, and declares nothing but its name, is obeyed by every command.

#include <gmock/gmock.h>

#include "models/rules/rule_type.hpp"
#include "optimizer/optimize.hpp"
#include "planner/inspect.hpp"
#include "planner/planner.hpp"
#include "planner/verify.hpp"
#include "scheduler/explain.hpp"
#include "scheduler/fleet/fleet.hpp"
#include "scheduler/rebalance.hpp"
#include "scheduler/recover.hpp"
#include "tests/scheduler/jobs.hpp"

namespace stowage::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::Field;
using ::testing::Not;

/// Keeps every pod off the nodes whose names start with "shut".
class ShutNodes final : public Cloned<ShutNodes, Rule> {
 public:
  std::string_view name() const override { return "shut"; }
  bool admits(const Placement& placement, PodId /*pod*/, NodeId node) const override {
    return !placement.problem().snapshot().nodes[node].name.starts_with("shut");
  }
  std::string explain(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override {
    return "the node is shut";
  }
};

/// Each command would choose the node "shut", which is large, empty and cheap.
class NewRule : public ::testing::Test {
 protected:
  NewRule() {
    cluster.add_node("a", 8).price = 5;
    cluster.add_node("b", 8).price = 5;
    cluster.add_node("shut", 64, 256).price = 1;
    cluster.add_replicas("web", {"a", "a", "a"}, {}, 2);
    cluster.settings.search.evaluations = 8;
  }

  ~NewRule() override {
    std::erase_if(rule_types(), [](const RuleType& type) { return type.name == "shut"; });
  }

  static void list_the_rule() {
    rule_types().push_back({.name = "shut", .make = [](const Placement&) -> std::unique_ptr<Rule> {
                              return std::make_unique<ShutNodes>();
                            }});
  }

  /// `targets` gives the nodes to which a command sends pods.
  template <typename Targets>
  static void expect_obeyed(Targets targets) {
    EXPECT_THAT(targets(), Contains("shut"));
    list_the_rule();
    EXPECT_THAT(targets(), ::testing::AllOf(Contains("b"), Not(Contains("shut"))));
  }

  Sketch cluster;
};

TEST_F(NewRule, BindsOptimize) {
  expect_obeyed([&] {
    const stowage::Run run = optimize(cluster.snapshot(), cluster.settings);
    Names nodes;
    for (int id = 0; id < std::ssize(run.steps); ++id) {
      std::ranges::copy(targets_of({named_plan(run.summary, run.roster, id, run.steps[id])}),
                        std::back_inserter(nodes));
    }
    return nodes;
  });
}

TEST_F(NewRule, BindsPlace) {
  expect_obeyed([&] { return targets_of(place_on(cluster, {job("batch", 4)})); });
}

TEST_F(NewRule, BindsRecover) {
  expect_obeyed([&] { return targets_of(recover(cluster.snapshot(), cluster.settings, {.nodes = {"a"}})); });
}

TEST_F(NewRule, BindsRebalance) {
  expect_obeyed(
      [&] { return targets_of(rebalance(cluster.snapshot(), cluster.settings, {.threshold = 0.3})); });
}

TEST_F(NewRule, BindsDispatch) {
  expect_obeyed([&] {
    Fleet fleet;
    fleet.put(PreparedCluster({"east", cluster.snapshot(), cluster.settings}));
    return targets_of({fleet.dispatch(job("batch", 4)).allotments.at(0).plan});
  });
}

/// `apply` checks a plan by `verify`.
TEST_F(NewRule, BindsVerify) {
  const Plan plan = plan_of({{"web-1 a>shut"}});
  EXPECT_FALSE(verify(cluster.snapshot(), cluster.settings, plan).violation);
  list_the_rule();
  EXPECT_EQ(verify(cluster.snapshot(), cluster.settings, plan).violation.value_or(Violation{}).rule, "shut");
}

TEST_F(NewRule, IsNamedByInspectAndExplain) {
  cluster.add_pod("old-1", "shut");
  cluster.add_pod("large-1", "", 32);
  list_the_rule();
  EXPECT_THAT(inspect(cluster.snapshot(), cluster.settings).breaches,
              Contains(Field(&Inspection::Breach::rule, "shut")));
  EXPECT_THAT(explain_pod(cluster.snapshot(), cluster.settings, {}, "large-1").obstacles,
              Contains(Field(&Obstacle::rule, "shut")));
}

TEST_F(NewRule, GivesTheBoundItsRows) {
  const auto bound = [&] {
    const Snapshot snapshot = cluster.snapshot();
    const Model model(snapshot, cluster.settings);
    return Planner(model, {}).price_bound();
  };
  EXPECT_LT(bound(), 2);
  rule_types().push_back(
      {.name = "shut",
       .make = [](const Placement&) { return std::unique_ptr<Rule>(); },
       .supply_floors = [](const Placement&) { return std::vector<SupplyFloor>{{1, {1, 0, 0}}}; }});
  EXPECT_NEAR(bound(), 5, 1e-6);
}

TEST(RuleTypes, HaveTheNamesOfTheirRules) {
  Sketch cluster = cluster_of({"a", "b"});
  cluster.add_replicas(
      "web", {"a"}, {.affinity = {pods_of("web")}, .anti_affinity = {pods_of("db")}, .host_ports = {{80}}});
  cluster.settings.limits.reserve = 0.1;
  const Snapshot snapshot = cluster.snapshot();
  const Problem problem(snapshot, cluster.settings);
  std::vector<bool> agree;
  for (const RuleType& type : rule_types()) {
    if (const auto rule = type.make(Placement(problem))) agree.push_back(rule->name() == type.name);
  }
  EXPECT_THAT(agree, ::testing::AllOf(::testing::SizeIs(::testing::Ge(3)), Each(true)));
}

}  // namespace
}  // namespace stowage::testing

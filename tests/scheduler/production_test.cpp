// Recovery, rebalancing and explanations with start-first moves and survival.

#include <gmock/gmock.h>

#include "planner/verify.hpp"
#include "scheduler/explain.hpp"
#include "scheduler/rebalance.hpp"
#include "scheduler/recover.hpp"
#include "tests/scheduler/jobs.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;

TEST(StartingFirst, RecoversAndRebalancesASoleReplica) {
  Sketch cluster = cluster_of({"a", "b"});
  cluster.add_deployment("web", {"a"}, {}, 4);
  cluster.add_pod("db-1", "a", 3).opted_out = true;
  cluster.settings.allow = {.start_first = true};
  const Plan plan = rebalance(cluster.snapshot(), cluster.settings, {.threshold = 0.8}).plan;
  EXPECT_THAT(moves_of(plan), ElementsAre("web-1 a>b first"));
  EXPECT_EQ(plan.notes.exposure.value().outages, 0);
  cluster.node("a").ready = false;
  EXPECT_THAT(moves_of(recover(cluster.snapshot(), cluster.settings, {}).plan),
              ElementsAre("web-1 a>b first"));
}

TEST(StartingFirst, IsTheRemedyThatExplainGives) {
  Sketch cluster = cluster_of({"a", "b"});
  cluster.add_deployment("web", {"a"});
  cluster.add_pod("db-1", "b").opted_out = true;
  const NodeAnswer answer = explain_node(cluster.snapshot(), {}, {}, "a");
  EXPECT_EQ(answer.causes.at(0).remedy, "--allow start-first");
  EXPECT_THAT(answer.variant.value().freed, ElementsAre("a"));
}

/// Only the empty node could take db-1.
Sketch with_one_refuge() {
  Sketch cluster = cluster_of({"a", "b", "c"});
  cluster.add_pod("db-1", "a", 7).opted_out = true;
  cluster.add_replicas("web", {"b", "b"}, {}, 4);
  cluster.settings.survive = Survive::node;
  return cluster;
}

TEST(SurvivingALoss, HoldsRebalancingBackButNotRecovery) {
  const Sketch cluster = with_one_refuge();
  const Rebalanced cooled = rebalance(cluster.snapshot(), cluster.settings, {.threshold = 0.9});
  EXPECT_THAT(moves_of(cooled.plan), ElementsAre());
  const Recovered recovered = recover(cluster.snapshot(), cluster.settings, {.pods = {"web-1"}});
  EXPECT_THAT(moves_of(recovered.plan), ElementsAre("web-1 b>c"));
  EXPECT_THAT(recovered.warnings, ElementsAre(::testing::HasSubstr("no place for db-1")));
}

TEST(SurvivingALoss, IsWhyExplainKeepsAnEmptyNode) {
  const Sketch cluster = with_one_refuge();
  const Cause cause = explain_node(cluster.snapshot(), cluster.settings, {}, "c").causes.at(0);
  EXPECT_EQ(cause.reason, "survive");
  EXPECT_EQ(cause.remedy, "add a node, or lower --survive");
}

TEST(GuardedScheduling, PassesTheVerifierAndTheOracle) {
  std::size_t moves = 0;
  for (int seed = 0; seed < seeds(100); ++seed) {
    SCOPED_TRACE(seed);
    auto [snapshot, settings] = guarded_cluster(seed);
    settings.survive = static_cast<Survive>(seed % 3);
    for (const Plan& plan : {rebalance(snapshot, settings, {.threshold = 0.5}).plan,
                             recover(snapshot, settings, {.nodes = {snapshot.nodes[0].name}}).plan}) {
      EXPECT_FALSE(verify(snapshot, plan.settings.value(), plan).violation);
      EXPECT_EQ(Oracle(snapshot, settings).replay(plan), "");
      moves += moves_of(plan).size();
    }
  }
  EXPECT_GT(moves, 100U);
}

}  // namespace
}  // namespace stowage::testing

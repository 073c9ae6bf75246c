#include "scheduler/recover.hpp"

#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "tests/scheduler/jobs.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Recover : public ::testing::Test {
 protected:
  Recover() { cluster.node("dead").ready = false; }
  Recovered run(const Failures& failures = {}) const {
    return recover(cluster.snapshot(), cluster.settings, failures);
  }

  Sketch cluster = cluster_of({"a", "b", "c", "dead"});
};

TEST_F(Recover, GoesRoundTheNodesWithoutASibling) {
  cluster.add_replicas("api", {"dead", "a"}, {}, 0.1);
  cluster.add_replicas("web", {"dead", "dead", "a"});
  const Recovered result = run();
  EXPECT_THAT(moves_of(result.plan), ElementsAre("api-1 dead>b", "web-1 dead>c", "web-2 dead>b"));
  EXPECT_EQ(result.summary.waves, 2);
}

TEST_F(Recover, SharesANodeOnlyWhenAskedToAndSaysSo) {
  cluster.add_replicas("web", {"dead", "a", "b", "c"});
  EXPECT_THAT(run().plan.waves, IsEmpty());
  EXPECT_EQ(run().replacements.at(0).obstacles.at(0),
            (Obstacle{"sibling", "it holds a replica of the same workload", 3}));
  const Replacement shared = run({.share_nodes = true}).replacements.at(0);
  EXPECT_EQ(shared.to, "a");
  EXPECT_TRUE(shared.beside_sibling);
}

TEST_F(Recover, PlacesOnlyThePendingPodsWhoseWorkloadHasLostOne) {
  for (const char* name : {"web-1", "api-1", "new-1"}) cluster.add_pod(name, "");
  cluster.rest.failed = {{"web-0", "web", "b"}};
  terminate(cluster.add_pod("api-0", "dead"), 3600);
  EXPECT_THAT(moves_of(run().plan), ElementsAre("api-1 >a", "web-1 >c"));
  EXPECT_THAT(moves_of(run({.pods = {"web-0"}}).plan), ElementsAre("web-1 >a"));
}

TEST_F(Recover, TakesNamedNodesAndPodsInsteadOfTheDefault) {
  cluster.add_replicas("web", {"dead", "a"});
  cluster.add_replicas("api", {"b"});
  EXPECT_THAT(run({.nodes = {"a", "c"}}).replacements.at(0).refusal, HasSubstr("degraded"));
  cluster.settings.allow.holds.insert(Hold::degraded);
  EXPECT_THAT(moves_of(run({.nodes = {"a", "c"}}).plan), ElementsAre("web-2 a>b"));
  EXPECT_THAT(moves_of(run({.pods = {"api-1"}}).plan), ElementsAre("api-1 b>c"));
  EXPECT_THROW(run({.nodes = {"z"}}), InputError);
  EXPECT_THROW(run({.pods = {"api-2"}}), InputError);
}

TEST_F(Recover, ReportsHeldPodsAndStatefulSetsWithoutAReplacement) {
  cluster.settings.allow = {};
  cluster.add_pod("alone-1", "dead");
  terminate(cluster.add_pod("db-0", "dead"), 3600).controller = Controller::stateful_set;
  const Recovered result = run();
  EXPECT_THAT(result.plan.waves, IsEmpty());
  EXPECT_THAT(result.replacements.at(0).refusal, HasSubstr("sole-replica"));
  EXPECT_THAT(result.replacements.at(1).refusal, HasSubstr("no replacement"));
}

TEST_F(Recover, MovesAPodTogetherWithTheOneThatItNeeds) {
  cluster.add_replicas("cache", {"dead"}, {.affinity = {pods_of("db")}});
  cluster.add_replicas("db", {"dead"});
  EXPECT_THAT(moves_of(run().plan), ElementsAre("db-1 dead>a", "cache-1 dead>a"));
}

TEST_F(Recover, StrandsNoPodThatCannotFollow) {
  cluster.add_pod("cache-1", "a").constraints.affinity = {pods_of("db")};
  cluster.add_replicas("db", {"a"});
  const Recovered result = run({.pods = {"db-1"}});
  EXPECT_THAT(result.plan.waves, IsEmpty());
  EXPECT_EQ(result.replacements.at(0).obstacles.at(0).rule, "pod-affinity");
}

}  // namespace
}  // namespace stowage::testing

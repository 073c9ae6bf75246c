#include "scheduler/explain.hpp"

#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "optimizer/optimize.hpp"
#include "tests/scheduler/jobs.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Explain : public ::testing::Test {
 protected:
  Explain() { cluster.settings.allow = {}; }

  /// Sets the plan, as `plan_of` takes it.
  void plan(const std::vector<Names>& waves, const Names& release = {}) {
    const Snapshot snapshot = cluster.snapshot();
    for (const Wave& wave : plan_of(waves).waves) {
      steps.waves.emplace_back();
      for (const Move& move : wave)
        steps.waves.back().push_back({*snapshot.find_pod(move.pod), *snapshot.find_node(move.to)});
    }
    for (const std::string& name : release) steps.release.push_back(*snapshot.find_node(name));
  }

  NodeAnswer node(const std::string& name) const {
    return explain_node(cluster.snapshot(), cluster.settings, steps, name);
  }
  PodAnswer pod(const std::string& name) const {
    return explain_pod(cluster.snapshot(), cluster.settings, steps, name);
  }

  Sketch cluster = cluster_of({"a", "b", "c"});
  PlanSteps steps;
};

TEST_F(Explain, KeepsCannotApartFromNotWorthIt) {
  cluster.add_pod("alone-1", "a");
  cluster.add_replicas("web", {"b", "c"});
  const NodeAnswer held = node("a");
  EXPECT_EQ(held.verdict, NodeAnswer::Verdict::cannot);
  EXPECT_EQ(held.causes.at(0).pod, "alone-1");
  EXPECT_EQ(held.causes.at(0).remedy, "--allow sole-replica");
  EXPECT_THAT(held.variant->freed, ElementsAre("a"));
  const NodeAnswer free = node("b");
  EXPECT_EQ(free.verdict, NodeAnswer::Verdict::not_worth);
  EXPECT_EQ(free.variant->moves, 1);
  EXPECT_DOUBLE_EQ(free.variant->objectives[Objective::resource], -free.price);
  EXPECT_THROW(node("z"), InputError);
}

TEST_F(Explain, CountsOnlyTheNewNodesThatThePlanAdds) {
  cluster = cluster_of({"a", "b"});
  cluster.node("a").instance_type = "usual";
  cluster.add_replicas("web", {"a", "b"}, {}, 5);
  const std::vector<Provision> new_nodes = {{"new-1", "usual", "", "a"}, {"new-2", "usual", "", "a"}};
  const Snapshot snapshot = with_absent_nodes(cluster.snapshot(), new_nodes);
  steps = {.waves = {{{0, 2}}}, .release = {0}, .provision = {{2, 1}}};
  for (const char* name : {"b", "new-1"}) {
    const NodeAnswer answer = explain_node(snapshot, cluster.settings, steps, name);
    EXPECT_EQ(answer.verdict, NodeAnswer::Verdict::no_room) << name;
    int nodes = 0;
    for (const Obstacle& each : answer.obstacles) nodes += each.nodes;
    EXPECT_EQ(nodes, 3) << name;
  }
  EXPECT_EQ(explain_pod(snapshot, cluster.settings, steps, "web-1").route.at(0).to, "new-1");
  EXPECT_THROW(explain_node(snapshot, cluster.settings, steps, "new-2"), InputError);
  EXPECT_THROW(node("b"), InputError);
  EXPECT_THROW(pod("web-1"), InputError);
  EXPECT_THROW(rank_blockers(cluster.snapshot(), cluster.settings, steps), InputError);
}

TEST_F(Explain, FindsThatANewNodeIsNotNeeded) {
  cluster.node("a").instance_type = "usual";
  cluster.add_replicas("web", {"a", "b"});
  const Snapshot snapshot =
      with_absent_nodes(cluster.snapshot(), std::vector<Provision>{{"new-1", "usual", "", "a"}});
  steps = {.waves = {{{0, 3}}}, .release = {0, 2}, .provision = {{3, 1}}};
  const NodeAnswer answer = explain_node(snapshot, cluster.settings, steps, "new-1");
  ASSERT_EQ(answer.verdict, NodeAnswer::Verdict::not_worth);
  EXPECT_THAT(answer.variant->freed, ElementsAre("new-1"));
  EXPECT_DOUBLE_EQ(answer.variant->objectives[Objective::resource], -answer.price);
}

TEST_F(Explain, NamesThePodThatHasNoOtherPlace) {
  cluster.add_replicas("web", {"a", "b"}, {}, 5);
  plan({}, {"c"});
  EXPECT_EQ(node("c").verdict, NodeAnswer::Verdict::released);
  const NodeAnswer answer = node("a");
  EXPECT_EQ(answer.verdict, NodeAnswer::Verdict::no_room);
  EXPECT_EQ(answer.causes.at(0).pod, "web-1");
  EXPECT_THAT(answer.causes.at(0).remedy, HasSubstr("released nodes instead"));
  EXPECT_THAT(answer.obstacles, ::testing::Contains(Obstacle{"capacity", "not enough cpu", 1}));
}

TEST_F(Explain, NamesAVolumeThatTiesAPodToItsNode) {
  cluster.add_replicas("db", {"a", "b"});
  cluster.add_volume("db-1").reach = {nodes_with(host_key, {"a"})};
  const NodeAnswer answer = node("a");
  EXPECT_EQ(answer.verdict, NodeAnswer::Verdict::cannot);
  EXPECT_EQ(answer.obstacles.at(0).rule, "volume");
}

TEST_F(Explain, NamesATieBehindAHoldToo) {
  cluster.add_pod("alone-1", "a").constraints.node_affinity = nodes_with(host_key, {"a"});
  EXPECT_THAT(rank_blockers(cluster.snapshot(), cluster.settings, steps).at(0).reasons,
              ElementsAre("no-other-node", "sole-replica"));
}

TEST_F(Explain, NamesTheReserve) {
  cluster.add_replicas("web", {"a", "a"}, {}, 3);
  cluster.settings.limits.reserve = 0.5;
  plan({}, {"c"});
  EXPECT_EQ(node("b").causes.at(0).reason, "reserve");
}

TEST_F(Explain, SaysWhyEachPodMovesOrStays) {
  cluster.add_node("d");
  cluster.add_replicas("web", {"a", "b", "c", "c"}, {}, 2);
  cluster.add_pod("hog-1", "c", 4);
  cluster.add_pod("big-1", "", 8);
  cluster.add_pod("huge-1", "", 9);
  plan({{"web-1 a>d"}, {"web-2 b>d"}, {"big-1 >b"}}, {"a"});
  EXPECT_EQ(pod("web-1").why, "the plan releases a");
  EXPECT_THAT(pod("web-2").why, HasSubstr("makes way on b for big-1"));
  EXPECT_EQ(pod("web-3").verdict, PodAnswer::Verdict::stays);
  EXPECT_EQ(pod("hog-1").causes.at(0).reason, "sole-replica");
  EXPECT_EQ(pod("big-1").route.at(0).wave, 3);
  EXPECT_THAT(pod("huge-1").obstacles, ElementsAre(Obstacle{"capacity", "not enough cpu", 4}));
}

TEST_F(Explain, NamesTheObjectiveThatAMoveServes) {
  cluster.add_replicas("web", {"a", "a"}, {}, 4);
  plan({{"web-1 a>b"}});
  EXPECT_THAT(pod("web-1").why, HasSubstr("occupancy by"));
}

TEST_F(Explain, RanksBlockersByPriceAndChecksTheClaimByPlanning) {
  cluster.add_node("d");
  cluster.add_pod("x-1", "a", 3);
  cluster.add_pod("y-1", "b", 6);
  cluster.add_pod("z-1", "c", 6);
  cluster.add_replicas("web", {"d", "d"}, {}, 2);
  cluster.pod("web-1").opted_out = true;
  const std::vector<BlockerGroup> groups = rank_blockers(cluster.snapshot(), cluster.settings, steps);
  ASSERT_EQ(groups.size(), 2);
  EXPECT_THAT(groups[0].nodes, ElementsAre("a", "b", "c"));
  EXPECT_EQ(groups[0].remedy, "--allow sole-replica");
  EXPECT_THAT(groups[0].variant->freed, ElementsAre("a"));
  EXPECT_THAT(groups[1].reasons, ElementsAre("opted-out"));
  EXPECT_FALSE(groups[1].planned);
}

TEST(ExplainProperties, NoPlanReleasesANodeThatCannotBeAndEveryAnswerHasGrounds) {
  for (int seed = 1; seed < seeds(8); ++seed) {
    Scenario scenario = random_cluster(seed);
    scenario.settings.search = {.evaluations = 4, .effort = 0.02};
    const auto run = optimize(scenario.snapshot, scenario.settings, {.threads = 1});
    for (int node = 0; node < std::ssize(scenario.snapshot.nodes); ++node) {
      const NodeAnswer answer = explain_node(scenario.snapshot, scenario.settings, run.steps.back(),
                                             scenario.snapshot.nodes[node].name);
      EXPECT_TRUE(answer.verdict == NodeAnswer::Verdict::released || answer.variant || !answer.causes.empty())
          << seed;
      for (const PlanSteps& steps : run.steps)
        EXPECT_FALSE(answer.verdict == NodeAnswer::Verdict::cannot &&
                     std::ranges::count(steps.release, node) > 0)
            << seed;
    }
    for (const Pod& pod : scenario.snapshot.pods)
      EXPECT_NE(explain_pod(scenario.snapshot, scenario.settings, run.steps.at(1), pod.name).why, "");
  }
}

}  // namespace
}  // namespace stowage::testing

#include "optimizer/task.hpp"

#include "optimizer/policy_search.hpp"
#include "tests/optimizer/fronts.hpp"

namespace stowage::testing {
namespace {

class Tasks : public ::testing::Test {
 protected:
  static Sketch four_nodes() {
    Sketch sketch;
    for (const char* node : {"a", "b", "c", "d"}) sketch.add_node(node).price = 1;
    sketch.add_replicas("web", {"a", "b", "c", "d"});
    return sketch;
  }

  Snapshot snapshot = four_nodes().snapshot();
  Model model{snapshot, four_nodes().settings};
  Planner planner{model, {}};
  PolicySpace space{model, planner.price_bound(), 4};
  Task sweep{.aim = space.gentlest_within(3), .work = 10'000, .sweep = {3, 2, 1}};
};

TEST_F(Tasks, ASweepGivesTheFewestMovesAtEachPrice) {
  const TaskResult result = run_task(planner, sweep, {});
  ASSERT_EQ(result.plans.size(), 3U);
  for (int moves = 1; moves <= 3; ++moves) {
    EXPECT_EQ(result.plans[moves - 1].summary.moves, moves);
    EXPECT_EQ(result.plans[moves - 1].summary.objectives[Objective::resource], 4 - moves);
  }
}

TEST_F(Tasks, AnEndStateThatTheFrontDominatesIsLearntFromAndNotOrdered) {
  PlanSummary better = run_task(planner, sweep, {}).plans.at(1).summary;
  better.objectives[Objective::loss] -= 0.5;
  sweep.front = {better};
  const TaskResult result = run_task(planner, sweep, {});
  EXPECT_EQ(result.plans.size(), 2U);
  const WorkBudget budget(model.problem());
  std::vector<Sample> samples;
  PolicySearch(model, space, budget, 1).learn(sweep, result, do_nothing(model), samples);
  ASSERT_EQ(samples.size(), 3U);
  EXPECT_TRUE(samples[1].usable);
  EXPECT_NEAR(space.budget_at(samples[1].x.front()), 2, 1e-9);
}

TEST_F(Tasks, APolicyIsFoundAgainFromItsAim) {
  for (const Point& policy : latin_hypercube(space.size(), 20, 1)) {
    const Aim aim = space.aim_of(policy);
    const Point again = space.policy_of(aim, aim.budget);
    for (std::size_t gene = 0; gene < policy.size(); ++gene) EXPECT_NEAR(again.at(gene), policy[gene], 1e-9);
  }
}

}  // namespace
}  // namespace stowage::testing

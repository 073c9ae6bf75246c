// The strategy steady on real searches. choose_test.cpp has its arithmetic.

#include "optimizer/steady.hpp"

#include <gmock/gmock.h>

#include "cluster/profile.hpp"
#include "optimizer/choose.hpp"
#include "optimizer/steady_aim.hpp"
#include "planner/random.hpp"
#include "tests/optimizer/fronts.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

/// Twelve nodes of two sizes in three zones, a third full of Deployments. Odd seeds have prices of their own.
Sketch loosely_filled(int seed) {
  Random random(seed);
  Sketch cluster;
  for (int number = 0; number < 12; ++number) {
    const double size = number % 2 == 0 ? 8 : 16;
    Node& node =
        cluster.add_node("n" + std::to_string(number), size, 4 * size, "z" + std::to_string(number % 3));
    if (seed % 2 == 1) node.price = 0.048 * size;
  }
  int next = 0;
  for (int app = 0; app < 24; ++app) {
    std::vector<std::string> nodes(1 + random.below(3));
    for (std::string& node : nodes) node = "n" + std::to_string(next++ % 12);
    cluster.add_deployment("app" + std::to_string(app), nodes, {}, 0.25 * (1 + random.below(5)),
                           1 + random.below(4));
  }
  if (seed % 3 == 0) cluster.add_pod("late-1", "", 2, 2);
  cluster.settings = with_production_profile(with_little_effort({}, 24, 0.3), {});
  return cluster;
}

TEST(SteadyProperty, PlanningAgainAfterItsPlanProposesNothing) {
  for (int seed = 0; seed < seeds(8); ++seed) {
    SCOPED_TRACE(seed);
    Sketch cluster = loosely_filled(seed);
    const Snapshot today = cluster.snapshot();
    const stowage::Run first = optimize(today, cluster.settings, {.threads = 1});
    const int id = choose_by(first.summary, default_strategy_of(cluster.settings));
    const Plan plan = named_plan(first.summary, first.roster, id, first.steps[id]);
    EXPECT_LT(plan.objectives[Objective::resource],
              0.8 * first.summary.plans[0].objectives[Objective::resource]);

    cluster.settings.search.seed = 2;
    const RunSummary second = optimize(after(today, plan), cluster.settings, {.threads = 1}).summary;
    EXPECT_NEAR(Tariff(second).move, Tariff(first.summary).move, 1e-12);
    EXPECT_EQ(choose_by(second, steady_strategy), 0);
  }
}

TEST(SteadyAim, PricesTheMeanPodOnTheNodeOfBestValue) {
  Sketch cluster;
  cluster.add_node("dear", 8, 32).price = 1.2;
  cluster.add_node("cheap", 16, 64).price = 1.2;
  cluster.add_node("free", 8, 32).price = 0;
  cluster.add_pod("web-1", "dear", 1, 8);
  cluster.add_pod("web-2", "dear", 1, 8);
  cluster.add_pod("late-1", "", 4, 8);
  cluster.add_pod("agent-1", "dear", 2, 2).node_bound = true;
  terminate(cluster.add_pod("old-1", "cheap", 7, 7));
  cluster.settings.choose.steady = {.occupancy = 7, .utilization = 0.5};
  const Snapshot snapshot = cluster.snapshot();
  const Model model(snapshot, cluster.settings);

  // The three pods have 2 cores and 8 GiB on average: an eighth of the cheap node.
  EXPECT_NEAR(steady_basis_of(model).pod_price, 0.15, 1e-12);
  const Aim aim = steady_aim(model);
  EXPECT_NEAR(aim.move_price, 0.015, 1e-12);
  EXPECT_THAT(aim.weights.values, ::testing::Pointwise(::testing::DoubleNear(1e-12),
                                                       {3 * 0.75, 1.0, 0.0015, 7.0, 50.0, 0.015, 0.015}));
}

TEST(SteadyAim, ReleasesANodeUnderTheFloorWhateverThatGains) {
  Sketch cluster;
  for (const char* node : {"a", "b"}) cluster.add_node(node, 8, 32);
  cluster.add_pod("db-1", "a", 4, 4).opted_out = true;
  cluster.add_pod("web-1", "b", 0.5, 1);
  cluster.settings.choose.steady.margin = 1;
  EXPECT_EQ(choose_by(Front(cluster).run.summary, steady_strategy), 0);
  cluster.settings.limits.floor = 0.2;
  const RunSummary run = Front(cluster).run.summary;
  EXPECT_EQ(run.plans[choose_by(run, steady_strategy)].nodes, 1);
}

}  // namespace
}  // namespace stowage::testing

#include <gmock/gmock.h>

#include "planner/bounds/move_bound.hpp"
#include "planner/bounds/node_guide.hpp"
#include "planner/bounds/relaxation.hpp"
#include "planner/bounds/whole_nodes.hpp"
#include "planner/greedy.hpp"
#include "tests/support/builders.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;

constexpr Effort plenty{.work = 1'000'000'000};

/// Nodes a, b and so on, of 10 cores and price 1, each with one pod of so many cores.
Sketch nodes_holding(const std::vector<double>& pods) {
  Sketch sketch;
  char name = 'a';
  for (const double size : pods) {
    const std::string node(1, name++);
    sketch.add_node(node, 10).price = 1;
    sketch.add_pod("on" + node + "-1", node, size);
  }
  return sketch;
}

double bound_of(const Sketch& sketch, int most_iterations = 1000) {
  const Snapshot snapshot = sketch.snapshot();
  const Model model(snapshot, sketch.settings);
  return Relaxation(model, model.start(), {most_iterations}).price_bound();
}

double whole_bound_of(const Sketch& sketch) {
  const Snapshot snapshot = sketch.snapshot();
  const Model model(snapshot, sketch.settings);
  return whole_node_bound(Relaxation(model, model.start()), 1e9, {});
}

TEST(PriceBound, CountsWholeNodes) { EXPECT_NEAR(bound_of(nodes_holding({4, 4, 4, 1})), 2, 1e-6); }

TEST(PriceBound, CountsTheNodesThatHeldPodsKeep) {
  Sketch sketch = nodes_holding({1, 1, 1, 1});
  for (const char* pod : {"ona-1", "onb-1", "onc-1"}) sketch.pod(pod).opted_out = true;
  EXPECT_NEAR(bound_of(sketch), 3, 1e-6);
}

TEST(PriceBound, CountsADearNodeThatOnePodInsistsOn) {
  Sketch sketch = nodes_holding({1, 1});
  sketch.node("b").price = 50;
  sketch.pod("onb-1").constraints.node_affinity = nodes_with(host_key, {"b"});
  EXPECT_NEAR(bound_of(sketch), 50, 1e-6);
}

TEST(PriceBound, FallsBackOnTheCheapestRoomWhenTheIterationsRunOut) {
  EXPECT_NEAR(bound_of(nodes_holding({4, 4, 4, 1}), 0), 1.3, 1e-6);
}

TEST(PriceBound, FallsBackTheSameWayPastItsDeadline) {
  const Snapshot snapshot = nodes_holding({4, 4, 4, 1}).snapshot();
  const Model model(snapshot, nodes_holding({}).settings);
  EXPECT_NEAR(Relaxation(model, model.start(), {1000, Clock::now()}).price_bound(), 1.3, 1e-6);
}

TEST(PriceBound, KeepsNoPartOfALargeNode) {
  Sketch sketch = nodes_holding({4, 4, 4});
  sketch.add_node("huge", 100).price = 3;
  EXPECT_LT(bound_of(sketch), 1.9);
  EXPECT_NEAR(whole_bound_of(sketch), 2, 1e-6);
}

TEST(PriceBound, CountsWhatDaemonSetsTakeOfEachNode) {
  Sketch sketch = nodes_holding({3, 3, 3});
  EXPECT_NEAR(whole_bound_of(sketch), 1, 1e-6);
  for (const std::string node : {"a", "b", "c"}) {
    Pod& agent = sketch.add_pod("agent-" + node, node, 2);
    agent.node_bound = true;
    agent.controller = Controller::other;
  }
  EXPECT_NEAR(whole_bound_of(sketch), 2, 1e-6);
}

TEST(PriceBound, CountsANodeForEachReplicaThatRepelsTheOthersAndOnlyTheGuideHeedsTheirSpread) {
  Sketch sketch;
  for (const std::string node : {"a1", "a2", "a3", "a4", "b1", "b2"})
    sketch.add_node(node, 8, 32, node.substr(0, 1)).price = node.front() == 'a' ? 1 : 10;
  Constraints apart{.anti_affinity = {pods_of("web")}};
  sketch.add_replicas("web", {"a1", "a2", "b1", "b2"}, apart);
  EXPECT_NEAR(bound_of(sketch), 4, 1e-6);
  apart.spread = {{app_is("web"), zone_key}};
  sketch.add_replicas("web", {"a1", "a2", "b1", "b2"}, apart);
  EXPECT_NEAR(bound_of(sketch), 4, 1e-6) << "a legal plan may end with more skew";
  const Snapshot snapshot = sketch.snapshot();
  const Model model(snapshot, sketch.settings);
  Aim cheapest;
  cheapest.weights[Objective::resource] = 1;
  const auto advice =
      NodeGuide(Relaxation(model, model.start()), cheapest, model.start(), {}).within(cheapest.budget);
  EXPECT_THAT(advice.value().keep, ElementsAre(true, true, false, false, true, true));
}

TEST(PriceBound, CountsWholeNodesInEachOfHundredsOfPools) {
  for (const bool by_resource : {false, true}) {
    Sketch sketch;
    for (int node = 0; node < 600; ++node) {
      const std::string name = std::to_string(node);
      const std::string pool = "pool" + std::to_string(node / 3);
      sketch.add_node(name, 10).price = 1;
      Pod& pod = sketch.add_pod(std::to_string(node / 3) + "-" + name, name, 4);
      sketch.node(name).labels["pool"] = pool;
      if (by_resource) {
        sketch.node(name).allocatable["example.com/" + pool] = 8000;
        pod.requests["example.com/" + pool] = 1000;
      } else {
        pod.constraints.node_affinity = nodes_with("pool", {pool});
      }
    }
    EXPECT_NEAR(bound_of(sketch), 400, 1e-6) << by_resource;
  }
}

TEST(MoveBound, CountsThePodsOfTheEmptiestNodes) {
  Sketch sketch = nodes_holding({1, 1, 1});
  sketch.add_replicas("more", {"b", "c", "c"});
  const Snapshot snapshot = sketch.snapshot();
  const Model model(snapshot, sketch.settings);
  const MoveBound bound(Relaxation(model, model.start()), {});
  EXPECT_THAT((std::array{bound.at(3), bound.at(2), bound.at(1)}), ElementsAre(0, 1, 3));
}

TEST(MoveBound, CountsThePodsThatMustMakeWayForABulkyOne) {
  Sketch sketch = nodes_holding({9, 1, 1, 1});
  sketch.node("a").price = 10;
  sketch.add_replicas("more", {"b", "b", "c", "c", "d", "d"});
  const Snapshot snapshot = sketch.snapshot();
  const Model model(snapshot, sketch.settings);
  EXPECT_EQ(MoveBound(Relaxation(model, model.start()), {}).at(3), 3);
}

template <typename Greedy>
std::vector<NodeId> end_by(const Sketch& sketch, Greedy greedy) {
  const Snapshot snapshot = sketch.snapshot();
  const Model model(snapshot, sketch.settings);
  return greedy(model, State(model).layout()).value().node_of;
}

TEST(KarpenterLike, EmptiesTheDearestNodesThatFitElsewhere) {
  Sketch sketch = nodes_holding({4, 4, 4});
  sketch.node("b").price = 2;
  const auto greedy = [](const Model& model, const Layout& start) {
    return consolidate_like_karpenter(model, start, plenty);
  };
  EXPECT_THAT(end_by(sketch, greedy), ElementsAre(0, 0, 2));
}

TEST(AutoscalerLike, TakesOnlyNodesUnderItsThreshold) {
  const auto at = [](double threshold) {
    return end_by(nodes_holding({3, 6}), [&](const Model& model, const Layout& start) {
      return scale_down_like_autoscaler(model, start, threshold, plenty);
    });
  };
  EXPECT_THAT(at(0.25), ElementsAre(0, 1));
  EXPECT_THAT(at(0.5), ElementsAre(1, 1));
}

TEST(Greedy, ReportsNothingWhenItIsCutShort) {
  const Snapshot snapshot = nodes_holding({4, 4, 4}).snapshot();
  const Model model(snapshot, {});
  EXPECT_FALSE(consolidate_like_karpenter(model, State(model).layout(), {}));
}

}  // namespace
}  // namespace stowage::testing

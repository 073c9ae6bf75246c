#include <gmock/gmock.h>

#include "planner/bounds/relaxation.hpp"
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
  return Relaxation(model, model.start(), most_iterations).price_bound();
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

#include "planner/waves/sequencer.hpp"

#include <gmock/gmock.h>

#include "planner/replay.hpp"
#include "tests/support/builders.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;

/// Orders the moves to an end state given as pod and node, and checks that the verifier passes the result.
Outcome ordered(const Sketch& sketch, const std::map<std::string, std::string>& targets) {
  const Snapshot snapshot = sketch.snapshot();
  const Model model(snapshot, sketch.settings);
  Layout end = State(model).layout();
  for (const auto& [pod, node] : targets)
    end.node_of[snapshot.find_pod(pod).value()] = snapshot.find_node(node).value();
  Outcome outcome = sequence(model, end).value();
  EXPECT_FALSE(replay(model, outcome.steps).violation);
  return outcome;
}

std::vector<std::size_t> wave_sizes(const Outcome& outcome) {
  std::vector<std::size_t> sizes(outcome.steps.waves.size());
  std::ranges::transform(outcome.steps.waves, sizes.begin(), [](const auto& wave) { return wave.size(); });
  return sizes;
}

Sketch two_full_nodes() {
  Sketch sketch;
  sketch.add_node("a", 4);
  sketch.add_node("b", 4);
  sketch.add_pod("web-1", "a", 4);
  sketch.add_pod("db-1", "b", 4);
  return sketch;
}

TEST(Sequencer, SwapsBetweenFullNodesThroughAThirdThatIsThenReleased) {
  Sketch sketch = two_full_nodes();
  sketch.add_node("c", 4);
  const Outcome outcome = ordered(sketch, {{"web-1", "b"}, {"db-1", "a"}});
  EXPECT_THAT(wave_sizes(outcome), ElementsAre(1, 1, 1));
  EXPECT_THAT(outcome.steps.release, ElementsAre(2));
}

TEST(Sequencer, DropsASwapThatHasNoThirdNode) {
  EXPECT_EQ(ordered(two_full_nodes(), {{"web-1", "b"}, {"db-1", "a"}}).summary.moves, 0);
}

TEST(Sequencer, NeverStepsAsideOntoANodeThatWouldHoldThePod) {
  Sketch sketch = two_full_nodes();
  sketch.add_node("c", 4).do_not_disrupt = true;
  EXPECT_EQ(ordered(sketch, {{"web-1", "b"}, {"db-1", "a"}}).summary.moves, 0);
}

TEST(Sequencer, MovesOneReplicaWhereAChainOfTwinsWasAsked) {
  Sketch sketch;
  for (const char* node : {"a", "b", "c", "d"}) sketch.add_node(node);
  sketch.add_replicas("web", {"a", "b", "c"});
  const Outcome outcome = ordered(sketch, {{"web-1", "b"}, {"web-2", "c"}, {"web-3", "d"}});
  EXPECT_EQ(outcome.summary.moves, 1);
  EXPECT_THAT(outcome.steps.release, ElementsAre(0));
}

TEST(Sequencer, FillsEachWaveToAQuarterOfTheReplicas) {
  Sketch sketch;
  sketch.add_node("a");
  sketch.add_node("b");
  sketch.add_replicas("web", std::vector<std::string>(8, "a"));
  std::map<std::string, std::string> targets;
  for (int replica = 1; replica <= 7; ++replica) targets["web-" + std::to_string(replica)] = "b";
  EXPECT_THAT(wave_sizes(ordered(sketch, targets)), ElementsAre(2, 2, 2, 1));
}

TEST(Sequencer, TakesBackAMoveThatWouldStrandAPodWhoseOwnMoveIsDropped) {
  Sketch sketch;
  sketch.add_node("a");
  sketch.add_node("b", 1);
  sketch.add_pod("cache-1", "a");
  sketch.add_pod("cart-1", "a").constraints.affinity = {pods_of("cache")};
  EXPECT_EQ(ordered(sketch, {{"cache-1", "b"}, {"cart-1", "b"}}).summary.moves, 0);
}

}  // namespace
}  // namespace stowage::testing

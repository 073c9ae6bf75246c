#include "models/counters/spreads.hpp"

#include <gtest/gtest.h>

#include "planner/random.hpp"
#include "tests/support/builders.hpp"

namespace stowage::testing {
namespace {

/// Under a maxSkew of 1.
std::pair<int, int> skew_and_excess_of(std::vector<int> pods) {
  std::erase(pods, -1);
  const auto [least, most] = std::ranges::minmax(pods);
  int excess = 0;
  for (const int count : pods) excess += std::max(0, count - least - 1);
  return {most - least, excess};
}

void walk_at_random(int replicas) {
  constexpr int nodes = 9;
  Sketch sketch;
  for (int node = 0; node < nodes; ++node) sketch.add_node(std::to_string(node));
  sketch.add_replicas("web", std::vector<std::string>(replicas, "0"),
                      {.spread = {{app_is("web"), host_key}}});
  const Snapshot snapshot = sketch.snapshot();
  const Problem problem(snapshot, sketch.settings);
  Spreads spreads(problem, true);
  std::vector<int> pods(nodes);  // -1 for a node that is gone.
  int placed = 0;
  Random random(replicas);
  for (int step = 0; step < 5000; ++step) {
    const NodeId node = random.below(nodes);
    const bool up = random.one_in(2);
    const int change = up ? 1 : -1;
    if (pods[node] == (up ? -1 : 0) && node != 0) {
      spreads.count_present(node, change);
    } else if (pods[node] >= (up ? 0 : 1) && (!up || placed < replicas)) {
      spreads.count(problem.pod(0).kind, node, change);
      placed += change;
    } else {
      continue;
    }
    pods[node] += change;
    ASSERT_EQ(std::pair(spreads.skew(0), spreads.excess()), skew_and_excess_of(pods)) << "step " << step;
  }
}

TEST(Spreads, FollowSkewAndExcessAsPodsAndNodesComeAndGo) {
  for (const int replicas : {2, 5, 30}) {
    SCOPED_TRACE(replicas);
    walk_at_random(replicas);
  }
}

}  // namespace
}  // namespace stowage::testing

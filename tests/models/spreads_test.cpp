#include "models/counters/spreads.hpp"

#include <gtest/gtest.h>

#include "planner/random.hpp"
#include "tests/support/builders.hpp"

namespace stowage::testing {
namespace {

TEST(Spreads, FollowSkewAndExcessAsPodsAndNodesComeAndGo) {
  constexpr int nodes = 9;
  for (const int replicas : {2, 5, 30}) {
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
      if (pods[node] == (up ? -1 : 0) && node != 0) {
        spreads.count_present(node, up ? 1 : -1);
      } else if (pods[node] >= (up ? 0 : 1) && (!up || placed < replicas)) {
        spreads.count(problem.pod(0).kind, node, up ? 1 : -1);
        placed += up ? 1 : -1;
      } else {
        continue;
      }
      pods[node] += up ? 1 : -1;
      int least = replicas;
      for (const int count : pods) least = count < 0 ? least : std::min(least, count);
      int excess = 0;
      for (const int count : pods) excess += std::max(0, count - least - 1);
      ASSERT_EQ(spreads.skew(0), std::ranges::max(pods) - least) << replicas << " replicas, step " << step;
      ASSERT_EQ(spreads.excess(), excess) << replicas << " replicas, step " << step;
    }
  }
}

}  // namespace
}  // namespace stowage::testing

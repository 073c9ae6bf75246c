#include "service/loop/neighbours.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/snapshot_reader.hpp"
#include "tests/support/builders.hpp"
#include "tests/support/files.hpp"

namespace stowage::service {
namespace {

Neighbours beside_a_pool(const std::string& disruption) {
  const testing::Scratch scratch;
  const std::vector<std::filesystem::path> paths = {
      testing::source_path("examples/cluster.yaml"),
      scratch.write("pool.yaml",
                    fmt::format("{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: general}}, "
                                "spec: {{template: {{spec: {{requirements: []}}}}, disruption: {{{}}}}}}}",
                                disruption))};
  return Neighbours(read_snapshot(paths).snapshot);
}

TEST(LoopNeighbours, ANodePoolIsARivalUnlessItLeavesUnderusedNodesAlone) {
  for (const char* rival : {"", "consolidateAfter: 1m", "budgets: [{nodes: '0', reasons: [Drifted]}]",
                            "budgets: [{nodes: '0', schedule: '@daily', duration: 1h}]"})
    EXPECT_THAT(beside_a_pool(rival).rivals, ::testing::ElementsAre(::testing::HasSubstr("NodePool general")))
        << rival;
  for (const char* quiet :
       {"consolidateAfter: Never", "consolidationPolicy: WhenEmpty", "budgets: [{nodes: 0}]"}) {
    EXPECT_THAT(beside_a_pool(quiet).rivals, ::testing::IsEmpty()) << quiet;
    EXPECT_TRUE(beside_a_pool(quiet).adds_nodes);
  }
}

TEST(LoopNeighbours, OtherToolsAreKnownByTheirPods) {
  testing::Sketch sketch;
  sketch.add_node("a");
  sketch.add_pod("descheduler-1", "a");
  EXPECT_FALSE(Neighbours(sketch.snapshot()).adds_nodes);
  sketch.add_pod("scaler-1", "a").labels["app.kubernetes.io/name"] = "aws-cluster-autoscaler";
  EXPECT_TRUE(Neighbours(sketch.snapshot()).adds_nodes);
  EXPECT_THAT(Neighbours(sketch.snapshot()).rivals,
              ::testing::ElementsAre(::testing::StartsWith("cluster-autoscaler in"),
                                     ::testing::StartsWith("descheduler in")));
}

}  // namespace
}  // namespace stowage::service

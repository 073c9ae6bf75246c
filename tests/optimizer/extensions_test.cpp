#include "models/extensions.hpp"

#include <gmock/gmock.h>

#include "tests/optimizer/fronts.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

/// A pod may arrive only on a node that holds fewer than three.
class Roomy final : public Cloned<Roomy, Rule> {
 public:
  std::string_view name() const override { return "roomy"; }

  bool admits(const Placement& placement, PodId /*pod*/, NodeId node) const override {
    return placement.pods_on(node).size() < 3;
  }

  std::string explain(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override {
    return "the node is crowded";
  }
};

/// A licence for each pod on one node, far dearer than a move.
class Licences final : public Cloned<Licences, Term> {
 public:
  explicit Licences(NodeId node) : node_(node) {}

  double value(const Placement& placement) const override { return full(placement); }
  double full(const Placement& placement) const override { return fee * placement.tenants(node_); }

  double estimate(const Placement& /*placement*/, const Exchange& exchange) const override {
    return exchange.change_in([&](PodId, NodeId node) { return node == node_ ? fee : 0; });
  }

 private:
  static constexpr double fee = 1000;
  NodeId node_;
};

const Extensions roomy = {.rules = {[](const Placement&) { return std::make_unique<Roomy>(); }}};

Sketch a_pod_on_each_of(const std::vector<std::string>& nodes) {
  Sketch sketch;
  for (const std::string& name : nodes) sketch.add_node(name);
  sketch.add_replicas("web", nodes);
  sketch.settings = with_little_effort(sketch.settings);
  return sketch;
}

TEST(Extensions, AProgramsOwnRuleBindsTheSearchAndTheVerifier) {
  const Sketch sketch = a_pod_on_each_of({"a", "b", "c", "d"});
  const Plan unbound = Front(sketch).best(Objective::resource);
  EXPECT_EQ(unbound.release.size(), 3U);
  const Violation violation = verify(sketch.snapshot(), sketch.settings, unbound, &roomy).violation.value();
  EXPECT_EQ(violation.rule, "roomy");
  EXPECT_THAT(violation.message, ::testing::EndsWith("the node is crowded"));
  const Front bound(sketch.snapshot(), sketch.settings, {.extensions = &roomy});
  EXPECT_EQ(bound.best(Objective::resource).release.size(), 2U);
}

TEST(Extensions, AProgramsOwnRuleHoldsOnRandomClusters) {
  std::size_t moves = 0;
  for (int seed = 0; seed < seeds(12); ++seed) {
    SCOPED_TRACE(seed);
    const auto [snapshot, settings] = random_cluster(seed);
    moves += Front(snapshot, with_little_effort(settings), {.extensions = &roomy}).every_move().size();
  }
  EXPECT_GT(moves, 0U);
}

TEST(Extensions, AProgramsOwnCostSteersTheSearch) {
  const std::vector<std::string> nodes = {"a", "b", "c"};
  const Sketch sketch = a_pod_on_each_of(nodes);
  for (NodeId dear = 0; dear < 3; ++dear) {
    const Extensions licences = {
        .costs = {[=](const Placement&) { return std::make_unique<Licences>(dear); }}};
    const Plan best =
        Front(sketch.snapshot(), sketch.settings, {.extensions = &licences}).best(Objective::resource);
    EXPECT_THAT(best.release, ::testing::AllOf(::testing::SizeIs(2), ::testing::Contains(nodes[dear])));
  }
}

}  // namespace
}  // namespace stowage::testing

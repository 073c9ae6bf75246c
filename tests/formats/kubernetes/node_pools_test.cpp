#include <gmock/gmock.h>

#include "cluster/fingerprint.hpp"
#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

std::string pool_yaml(const std::string& model_spec, const std::string& spec = "",
                      const std::string& rest = "", const std::string& metadata = "") {
  return "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: web, " + metadata +
         "}, spec: {template: {spec: {" + model_spec + "}}, " + spec + "}, " + rest + "}\n";
}

LoadedSnapshot load_with(const std::string& pools) {
  return testing::load(testing::node_yaml() + testing::pod_yaml() + pools);
}

NodePool pool_in(const std::string& pools) { return load_with(pools).snapshot.node_pools.at(0); }

TEST(NodePools, AreReadInBothVersions) {
  using Operator = Requirement::Operator;
  for (const std::string version : {"v1", "v1beta1"}) {
    const NodePool pool = pool_in("---\napiVersion: karpenter.sh/" + version + R"(
kind: NodePool
metadata: {name: web}
spec:
  limits: {cpu: 100, memory: 1Ti, nodes: "5", nvidia.com/gpu: 0}
  template:
    metadata: {labels: {team: shop}}
    spec:
      requirements:
      - {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand], minValues: 1}
      - {key: beta.kubernetes.io/arch, operator: NotIn, values: [arm64]}
      taints: [{key: shop, effect: NoSchedule}]
      startupTaints: [{key: agent, effect: NoExecute}]
status: {conditions: [{type: Ready, status: "True"}]}
)");
    EXPECT_EQ(
        pool,
        (NodePool{"web",
                  {{{"karpenter.sh/capacity-type", Operator::in, {"on-demand", "spot"}},
                    {"kubernetes.io/arch", Operator::not_in, {"arm64"}}}},
                  {{"cpu", 100'000}, {"memory", 1024 * gibibyte}, {"nodes", 5000}, {"nvidia.com/gpu", 0}},
                  {{"team", "shop"}},
                  {{"shop", "", TaintEffect::no_schedule}}}));
  }
}

TEST(NodePools, CompareNumbersByEachOperator) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Gt, values: ['5']", "6"}, {"Gte, values: ['5']", "56"},
      {"Lt, values: ['5']", "4"}, {"Lte, values: [5]", "45"},
      {"Exists", "456"},          {"DoesNotExist", ""}};
  for (const auto& [requirement, expected] : cases) {
    const NodePool pool =
        pool_in(pool_yaml("requirements: [{key: generation, operator: " + requirement + "}]"));
    std::string admitted;
    for (const char* generation : {"4", "5", "6"})
      admitted += pool.requirements.matches({{"generation", generation}}) ? generation : "";
    EXPECT_EQ(admitted, expected) << requirement;
  }
}

TEST(NodePools, AreOnDemandUnlessTheySayOtherwise) {
  const Selector requirements = pool_in(pool_yaml("requirements: []")).requirements;
  EXPECT_TRUE(requirements.matches({{"karpenter.sh/capacity-type", "on-demand"}}));
  EXPECT_FALSE(requirements.matches({{"karpenter.sh/capacity-type", "spot"}}));
}

TEST(NodePools, AreClosedWhereKarpenterWouldAddNoNodeOrWeCannotTell) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {pool_yaml("", "replicas: 0"), "it has fixed replicas"},
      {pool_yaml("", "", "status: {conditions: [{type: Ready, status: Unknown}]}"), "it is not Ready"},
      {pool_yaml("", "", "", "deletionTimestamp: '2026-01-01T00:00:00Z'"), "it is being deleted"},
      {pool_yaml("requirements: [{key: a, operator: Near}]"), "it cannot be read"},
      {pool_yaml("", "limits: {cpu: plenty}"), "it cannot be read"},
      {pool_yaml("") + pool_yaml("", "limits: {cpu: 1}"), "the snapshot has two copies of it that differ"},
      {pool_yaml("", "", "", "resourceVersion: '2'") +
           pool_yaml("", "replicas: 1", "", "resourceVersion: '1'"),
       ""}};
  for (const auto& [text, reason] : cases) EXPECT_EQ(pool_in(text).closed, reason) << text;
  EXPECT_THAT(load_with(pool_yaml("", "limits: {cpu: plenty}")).warnings,
              Contains(AllOf(HasSubstr("NodePool web: spec.limits.cpu"), HasSubstr("no node is added"))));
}

TEST(NodePools, OfOtherProjectsArePassedOver) {
  const std::string other =
      "---\n{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: a}}\n";
  EXPECT_TRUE(load_with(other).snapshot.node_pools.empty());
}

TEST(NodePools, LeaveTheFingerprintAsItWas) {
  const Snapshot with =
      load_with(pool_yaml("", "", "", "creationTimestamp: '2030-01-01T00:00:00Z'")).snapshot;
  ASSERT_EQ(with.node_pools.size(), 1);
  EXPECT_EQ(fingerprint_of(with), fingerprint_of(load_with("").snapshot));
}

}  // namespace
}  // namespace stowage

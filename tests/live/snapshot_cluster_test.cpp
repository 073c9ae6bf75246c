#include <gmock/gmock.h>

#include "formats/snapshot_reader.hpp"
#include "tests/live/rig/fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using LiveSnapshot = OnKubernetes;

Snapshot read(const std::filesystem::path& file) { return read_snapshot({&file, 1}).snapshot; }

TEST_F(LiveSnapshot, TheReadOnlyRoleGivesWhatKubectlGivesWithoutItsSecrets) {
  rig().create(node_object("a"));
  rig().create(node_object("b"));
  Json deployment = deployment_object({.name = "web", .replicas = 2, .one_a_node = true});
  deployment["spec"]["template"]["spec"]["containers"][0]["env"] = {{{"name", "KEY"}, {"value", "SECRET"}}};
  rig().create(deployment);
  const std::string budget = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/" +
                             name_of(rig().create(budget_object("web", 1)));
  ASSERT_TRUE(eventually([&] { return rig().get(budget)["status"]["disruptionsAllowed"] == 1; }));

  ASSERT_EQ(rig().kubectl({"autoscale", "deployment/web", "-n", "shop", "--min=2", "--max=5"}).status, 0);

  const Scratch folder;
  const auto file = folder.path() / "cluster.json";
  const Finished taken = Process({STOWAGE_COMMAND, "snapshot", "-o", file, "--kubeconfig",
                                  rig().kubeconfig_of("stowage-snapshot")})
                             .wait();
  ASSERT_EQ(taken.status, 0) << taken.err;
  EXPECT_THAT(taken.err, Not(HasSubstr("warning")));
  const std::string dump =
      rig()
          .kubectl({"get", "nodes,pods,pdb,pv,pvc,namespaces,csinodes,rs,sts,ds,deploy,svc,hpa,quota", "-A",
                    "-o", "json"})
          .out;
  EXPECT_THAT(dump, HasSubstr("SECRET"));
  EXPECT_THAT(contents_of(file), Not(HasSubstr("SECRET")));
  EXPECT_EQ(read(file).pods.size(), 2);
  EXPECT_TRUE(read(file).pods.at(0).may_start_first) << read(file).pods.at(0).why_not_first;
  EXPECT_EQ(read(file).max_replicas.at("shop/Deployment/web"), 5);
  EXPECT_TRUE(read(file) == read(folder.write("dump.json", dump)));
}

TEST_F(LiveSnapshot, HasKarpentersNodePools) {
  const Scratch folder;
  const auto definition = folder.write("crd.yaml", R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nodepools.karpenter.sh}
spec:
  group: karpenter.sh
  scope: Cluster
  names: {kind: NodePool, plural: nodepools}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
)");
  const auto pool = folder.write("pool.yaml", R"(
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: web}
spec: {limits: {cpu: 8}, template: {spec: {requirements: [{key: size, operator: Gte, values: ["2"]}]}}}
)");
  ASSERT_EQ(rig().kubectl({"apply", "-f", definition}).status, 0);
  ASSERT_TRUE(eventually([&] { return rig().kubectl({"apply", "-f", pool}).status == 0; }));
  rig().create(node_object("a"));

  const auto file = folder.path() / "cluster.json";
  const Finished taken = Process({STOWAGE_COMMAND, "snapshot", "-o", file, "--kubeconfig",
                                  rig().kubeconfig_of("stowage-snapshot")})
                             .wait();
  ASSERT_EQ(taken.status, 0) << taken.err;
  EXPECT_EQ(read(file).node_pools.at(0).limits, (Resources{{"cpu", 8000}}));
  const std::string dump =
      rig().kubectl({"get", "nodes,pods,nodepools.karpenter.sh", "-A", "-o", "json"}).out;
  EXPECT_EQ(read(file).node_pools, read(folder.write("dump.json", dump)).node_pools);
  EXPECT_EQ(rig().kubectl({"delete", "-f", definition}).status, 0);
}

TEST_F(LiveSnapshot, AnAccountWithNoRoleIsToldWhatItNeeds) {
  const Finished refused =
      Process({STOWAGE_COMMAND, "snapshot", "-o", "-", "--kubeconfig", rig().kubeconfig_of("default")})
          .wait();
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(refused.out, "");
  EXPECT_THAT(refused.err, HasSubstr("the verb list on pods, as in deploy/rbac-snapshot.yaml"));
}

}  // namespace
}  // namespace stowage::testing

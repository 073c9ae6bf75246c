#include "tests/apps/sized_cluster.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;

using WhoPays = SizedCluster;

// In relative prices a core is 1, a GiB 0.125, and so a node 12.
TEST_F(WhoPays, SplitsANodeIntoUsedUnusedAndIdle) {
  measure("web", "app", steadily(500), steadily(1024));
  deploy("web", Object::array({container("app", "2", "8Gi")}))["metadata"]["labels"]["team"] = "red";
  deploy("api", Object::array({container("app", "1", "0")}));
  add({{"kind", "Namespace"}, {"metadata", {{"name", "shop"}, {"labels", {{"team", "blue"}}}}}});
  const Object cost = printed("inspect", {"--cost-by", "team"})["cost"];
  EXPECT_EQ(cost["unmeasured_pods"], 1);
  const std::vector<std::tuple<const char*, double, double, double>> expected = {
      {"(nodes without work)", 0, 0, 36}, {"red", 0.625, 2.375, 6}, {"blue", 1, 0, 2}};
  ASSERT_EQ(cost["shares"].size(), expected.size());
  for (std::size_t at = 0; at < expected.size(); ++at) {
    const auto& [name, used, unused, idle] = expected[at];
    const Object& share = cost["shares"][at];
    EXPECT_EQ(share["name"], name);
    EXPECT_NEAR(share["used"], used, 1e-9);
    EXPECT_NEAR(share["unused"], unused, 1e-9);
    EXPECT_NEAR(share["idle"], idle, 1e-9);
  }
  EXPECT_THAT(run("inspect", {"--cost-by", "teem"}).err, HasSubstr("did you mean \"team\""));
}

TEST_F(WhoPays, ThePartsAddUpToTheBillAlsoWhereNodesAreOverfull) {
  measure("web", "app", steadily(9000), steadily(1024));
  deploy("web", Object::array({container("app", "2", "30Gi")}), 2);
  deploy_hoarder("api", 3);
  for (const std::string& cluster : {dump(), example(), example("csv")}) {
    const Object found =
        Object::parse(run_stowage({"inspect", cluster, "--cost-by", "workload", "--json"}).out);
    double sum = 0;
    for (const Object& share : found["cost"]["shares"]) {
      for (const char* part : {"used", "unused", "idle"}) {
        EXPECT_GE(share[part], 0);
        sum += share[part].get<double>();
      }
    }
    EXPECT_NEAR(sum, found["objectives"]["resource"], 1e-9) << cluster;
  }
}

}  // namespace
}  // namespace stowage::testing

#include "tests/apps/sized_cluster.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;

using WhatIf = SizedCluster;

TEST_F(WhatIf, ShowsTheLadderAndIsInvalidUntilTheSizesAreLive) {
  deploy_hoarder("web", 4);
  deploy_hoarder("api", 4);
  const std::string catalog =
      folder.write("types.csv", "instance_type,cpu,memory_gib,price\nlarge,8,32,0.4\nlean,8.1,17,0.3\n");
  const Object worth =
      printed("optimize", {"--rightsize", "--catalog", catalog, "-o", file("run")})["what_if"];
  const auto rung = [&](const char* name) { return worth["ladder"][name]["price"].get<double>(); };
  EXPECT_DOUBLE_EQ(rung("today"), 1.6);
  EXPECT_DOUBLE_EQ(rung("repacked"), 0.8);
  EXPECT_LE(rung("with_new_nodes"), 0.8);
  EXPECT_LE(rung("rightsized"), 0.4);
  EXPECT_EQ(worth["workloads"].size(), 2);

  EXPECT_THAT(run_stowage({"choose", file("run"), "--strategy", "cheapest", "-o", file("plan.json")}).out,
              HasSubstr("This is a what-if"));
  const Words checked = {"--catalog", catalog, "--plan", file("plan.json")};
  EXPECT_THAT(run("verify", checked).out, HasSubstr("not live for 2 workloads"));
  EXPECT_THAT(run("rebalance", checked).err, HasSubstr("cannot guide"));
  EXPECT_EQ(run("verify", {"--what-if", "--catalog", catalog, "--plan", file("plan.json")}).status, 0);

  const Object row = advice();
  for (Object& object : objects) {
    if (object["kind"] == "Pod")
      resources_of(object)["requests"] = {{"cpu", row["cpu"]}, {"memory", row["memory"]}};
  }
  EXPECT_EQ(run("verify", checked).status, 0);
}

TEST_F(WhatIf, RanksByTheResourceThatIsScarce) {
  measure("cores", "app", steadily(100), steadily(100));
  deploy("cores", Object::array({container("app", "4", "160Mi")}), 4);
  measure("bytes", "app", steadily(100), steadily(16'000));
  deploy("bytes", Object::array({container("app", "150m", "28Gi")}), 4);
  const Object rows = printed("rightsize", {"--top", "1"});
  EXPECT_EQ(rows[0]["workload"], "shop/Deployment/bytes");
  EXPECT_EQ(rows[1]["cpu_verdict"], "not-in-top");
  EXPECT_EQ(
      printed("optimize", {"--rightsize", "--top", "1", "-o", file("run")})["what_if"]["workloads"].size(),
      1);
  EXPECT_THAT(run("optimize", {"--top", "1", "-o", file("other")}).err, HasSubstr("--top needs --rightsize"));
}

TEST_F(WhatIf, PodsThatOutgrowTheirNodeAreGivenAnother) {
  for (const char* name : {"web", "api", "mail"}) deploy(name, Object::array({container("app", "1", "1Gi")}));
  const auto config = [&](const std::string& name) {
    return folder
        .write("config.yaml", "what_if:\n- {workload: shop/Deployment/" + name + ", requests: {cpu: 7}}\n")
        .string();
  };
  const Object ladder =
      printed("optimize", {"--config", config("web"), "-o", file("run")})["what_if"]["ladder"];
  EXPECT_EQ(ladder["rightsized"]["price"], 2 * ladder["repacked"]["price"].get<double>());
  EXPECT_THAT(run("optimize", {"--config", config("wbe"), "-o", file("other")}).err,
              HasSubstr("has no pod in the snapshot"));
}

}  // namespace
}  // namespace stowage::testing

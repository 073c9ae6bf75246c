#include "tests/service/agent/served.hpp"
#include "tests/service/operate/operating.hpp"

namespace stowage::testing {
namespace {

using FleetConsolidation = Operating;

TEST_F(FleetConsolidation, AnAgentWithAProviderCarriesOutTheRoundThatAnOperatorApproves) {
  install({"mode=apply", "provider=karpenter"});
  set_sparse_cloud();
  const Served served({"--consolidate", "--catalog", catalog(), "--upkeep-interval", "1s", "--config",
                       scratch.write("config.yaml", "allow: [start-first]")});
  const Process agent(served.command({"agent", "--cluster", "east", "--interval", "1s", "--provider",
                                      "karpenter", "--kubeconfig", rig().kubeconfig_of("stowage-operate")},
                                     "east"));
  const auto rounds = [&] {
    return Json::parse(served.run({"status", "--rounds", "--json"}).out).at("rounds");
  };
  ASSERT_TRUE(eventually([&] { return !rounds().empty(); })) << agent.err();
  EXPECT_EQ(served.run({"status", "--approve", rounds().back().at("plan").dump()}, "client").status, 2);
  EXPECT_EQ(served.run({"status", "--approve", rounds().back().at("plan").dump()}).status, 0);
  ASSERT_TRUE(eventually([&] { return rounds().back().at("seen") > 0.379; })) << agent.err() << rounds();
  EXPECT_THAT(cloud->machines(), ::testing::SizeIs(1));

  EXPECT_EQ(served.run({"status", "--pause", "eats"}).status, 2);
  EXPECT_EQ(served.run({"status", "--pause", "east"}).status, 0);
  EXPECT_TRUE(eventually([&] { return rounds().front().at("state") == "paused"; }));
}

}  // namespace
}  // namespace stowage::testing

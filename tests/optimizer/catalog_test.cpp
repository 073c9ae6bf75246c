// Which nodes a run buys, on clusters small enough to know the answer.

#include "tests/optimizer/fronts.hpp"

namespace stowage::testing {
namespace {

using Types = std::vector<std::string>;

class Catalog : public ::testing::Test, protected Sketch {
 protected:
  Node& add_priced_node(const std::string& name, double cores, double gib, double price,
                        const std::string& zone = "z1") {
    Node& added = add_node(name, cores, gib, zone);
    added.price = price;
    added.pool = "main";
    return added;
  }

  /// 12 cores of pods on a node of 32, which costs 32.
  void add_half_empty_node() {
    add_priced_node("big", 32, 128, 32);
    add_replicas("web", std::vector<std::string>(12, "big"));
  }

  void add_daemon(const std::string& node, double cores) {
    Pod& pod = add_pod("agent-" + node, node, cores, 0);
    pod.node_bound = true;
    pod.controller = Controller::other;
  }

  /// The oracle knows nothing of spot, NodePools or GPUs, so this asks only the verifier.
  Plan cheapest() const {
    const Snapshot cluster = snapshot();
    const stowage::Run run = optimize(cluster, with_little_effort(settings, 12, 0.3));
    Plan plan = named_plan(run.summary, run.roster, 1, run.steps.at(1));
    EXPECT_FALSE(verify(cluster, settings, plan).violation);
    return plan;
  }

  static Types types_in(const Plan& plan) {
    Types types;
    for (const Provision& added : plan.provision)
      types.push_back(added.instance_type + (added.spot ? " spot" : ""));
    std::ranges::sort(types);
    return types;
  }
};

TEST_F(Catalog, SplitsALargeNodeIntoSmallerOnes) {
  add_half_empty_node();
  add_type("eight", 8, 32, 8);
  add_type("four", 4, 16, 4);
  const Front front(*this);
  const Plan& plan = front.plans.front();
  EXPECT_EQ(plan.objectives[Objective::resource], 12);
  EXPECT_EQ(plan.release, Types{"big"});
  EXPECT_EQ(plan.provision.front().node, "new-1");
  EXPECT_EQ(front.run.summary.price_bound, 12);
}

TEST_F(Catalog, TradesSeveralNodesForSeveralOfAnotherShape) {
  for (const char* name : {"a", "b", "c", "d", "e"}) add_priced_node(name, 8, 16, 9);
  add_replicas("cache", {"a", "b", "c", "d", "e"}, {}, 1, 12);
  add_type("compute", 8, 16, 8);
  add_type("memory", 4, 36, 7);
  EXPECT_EQ(types_in(Front(*this).plans.front()), (Types{"memory", "memory"}));
}

TEST_F(Catalog, EachNewNodePaysForItsDaemons) {
  add_half_empty_node();
  add_daemon("big", 2);
  add_type("four", 4, 16, 3);
  add_type("sixteen", 16, 64, 15);
  EXPECT_EQ(types_in(Front(*this).plans.front()), Types{"sixteen"});
}

TEST_F(Catalog, APodThatCannotShareANodeWithADaemonGetsNoNewOne) {
  add_priced_node("a", 8, 32, 8);
  add_daemon("a", 0.1);
  pod("agent-a").constraints.host_ports = {{80}};
  add_pod("web-1", "").constraints.host_ports = {{80}};
  add_type("four", 4, 16, 4);
  const Front front(*this);
  EXPECT_EQ(front.plans.front().notes.left_pending, Types{"web-1"});
  EXPECT_EQ(types_in(front.plans.front()), Types{});
}

TEST_F(Catalog, APendingPodThatFitsNowhereGetsANodeOfThePoolThatSuitsIt) {
  add_priced_node("a", 4, 16, 4);
  Node& tainted = add_priced_node("b", 4, 16, 4);
  tainted.pool = "batch";
  tainted.labels["team"] = "batch";
  tainted.taints = {{"team", "batch"}};
  add_pod("web-1", "a");
  add_pod("train-1", "", 12).constraints = {.node_selector = Selector::equal_to({{"team", "batch"}}),
                                            .tolerations = {{"team"}}};
  add_type("sixteen", 16, 64, 16);
  add_type("thirty-two", 32, 128, 32);
  const Front front(*this);
  for (const Plan& plan : front.plans) EXPECT_EQ(plan.notes.left_pending, Types{});
  EXPECT_EQ(types_in(front.plans.front()), Types{"sixteen"});
  EXPECT_EQ(front.plans.front().provision.at(0).like, "b");
  EXPECT_TRUE(front.about_buying.at(0).starts_with("no node has room for train-1, so every plan"));
}

TEST_F(Catalog, APodThatOnlyWaitsForAnotherToStopGetsNoNode) {
  add_priced_node("a", 4, 16, 4);
  terminate(add_pod("web-1", "a", 3));
  add_pod("web-2", "", 3);
  add_type("four", 4, 16, 4);
  for (const Plan& plan : Front(*this).plans) EXPECT_EQ(types_in(plan), Types{});
}

TEST_F(Catalog, TheFrontKeepsTheCheapestPlanThatBuysNothing) {
  add_half_empty_node();
  add_priced_node("other", 32, 128, 32);
  add_pod("api-1", "other");
  add_type("sixteen", 16, 64, 16);
  const Front front(*this);
  EXPECT_EQ(front.plans.front().objectives[Objective::resource], 16);
  const auto repacked =
      std::ranges::find_if(front.plans, [](const Plan& plan) { return plan.provision.empty(); });
  ASSERT_NE(repacked, front.plans.end());
  EXPECT_EQ(repacked->objectives[Objective::resource], 32);
}

TEST_F(Catalog, SaysWhatTheOverlapCostsAndWhenThatIsPaidBack) {
  add_priced_node("big", 32, 128, 32);
  add_pod("web-1", "big").start_up_seconds = 120;
  add_type("eight", 8, 32, 8);
  const Purchase purchase = Front(*this).plans.front().notes.purchase.value_or(Purchase{});
  EXPECT_EQ(purchase.nodes, 1);
  EXPECT_DOUBLE_EQ(purchase.overlap_hours, (180 + 60 + 120) / 3600.0);
  EXPECT_DOUBLE_EQ(purchase.overlap_cost(), 0.8);
  EXPECT_DOUBLE_EQ(purchase.payback_hours.value_or(0), 0.8 / 24);
}

TEST_F(Catalog, BuysASpareNodeToSurviveALoss) {
  add_half_empty_node();
  add_priced_node("spare", 32, 128, 32);
  add_type("sixteen", 16, 64, 16);
  settings.survive = Survive::node;
  EXPECT_EQ(types_in(Front(*this).plans.front()), (Types{"sixteen", "sixteen"}));
}

TEST_F(Catalog, BuysASmallNodeForEachReplicaThatIsSpreadOverHosts) {
  Types hosts;
  for (int number = 0; number < 8; ++number)
    hosts.push_back(add_priced_node("n" + std::to_string(number), 16, 64, 16).name);
  add_deployment("web", hosts, {.spread = {{app_is("web"), host_key}}});
  add_type("two", 2, 8, 2);
  add_type("eight", 8, 32, 7);
  settings.allow.start_first = true;
  settings.survive = Survive::node;
  EXPECT_EQ(types_in(cheapest()), Types(8, "two"));
}

TEST_F(Catalog, TheConfigLimitsTypesZonesAndCounts) {
  add_half_empty_node();
  add_type("a.four", 4, 16, 2);
  add_type("b.four", 4, 16, 3);
  add_type("b.sixteen", 16, 64, 16);
  EXPECT_EQ(types_in(cheapest()), Types(3, "a.four"));
  PoolLimits& limits =
      settings.provision.pools.emplace_back(PoolLimits{.pool = "main", .types = {"B.*"}, .zones = {"z2"}});
  EXPECT_EQ(types_in(cheapest()), Types(3, "b.four"));
  EXPECT_EQ(cheapest().provision.at(0).zone, "z2");
  limits.max_nodes = 3;
  EXPECT_EQ(types_in(cheapest()), Types{"b.sixteen"});
  limits.exclude_types = {"*sixteen"};
  EXPECT_EQ(types_in(cheapest()), Types{});
}

TEST_F(Catalog, WarnsOfAPoolForWhichNothingCanBeBought) {
  add_half_empty_node();
  add_type("four", 4, 16, 4);
  settings.provision.pools = {{.pool = "main", .types = {"fuor"}}, {.pool = "mian"}};
  EXPECT_EQ(Front(*this).about_buying, (Types{"the catalog has nothing that may be bought for pool main: for "
                                              "one, the config does not allow the type four for pool main",
                                              "no node is in the pool mian, so nothing shows what a new one "
                                              "would be like, and none is bought there"}));
}

TEST_F(Catalog, ANodePoolsRequirementsAndLimitsHold) {
  add_half_empty_node();
  node("big").labels["karpenter.k8s.aws/instance-category"] = "m";
  add_type("c6a.xlarge", 4, 16, 2);
  add_type("m6a.xlarge", 4, 16, 3);
  NodePool& pool = rest.node_pools.emplace_back(
      NodePool{"main", Selector::equal_to({{"karpenter.k8s.aws/instance-category", "m"}})});
  EXPECT_EQ(types_in(cheapest()), Types(3, "m6a.xlarge"));
  pool.limits = {{"cpu", 44'000}};
  EXPECT_EQ(types_in(cheapest()), Types(3, "m6a.xlarge"));
  pool.limits = {{"cpu", 43'000}};
  EXPECT_EQ(types_in(cheapest()), Types{});
  pool = {.name = "another"};
  EXPECT_EQ(types_in(cheapest()), Types{});
}

TEST_F(Catalog, SpotIsOptInIsCappedAndCountsAgainstHealth) {
  add_half_empty_node();
  add_type("four", 4, 16, 4).spot_price = 1;
  const Plan on_demand = cheapest();
  EXPECT_EQ(types_in(on_demand), Types(3, "four"));
  settings.provision.spot_share = 0.4;
  const Plan mixed = cheapest();
  EXPECT_EQ(types_in(mixed), (Types{"four", "four", "four spot"}));
  EXPECT_NEAR(mixed.objectives[Objective::health], on_demand.objectives[Objective::health] * (1 - 0.05 / 3),
              1e-6);
}

TEST_F(Catalog, LeavesOutBurstableTypesGpusAndOtherArchitecturesUnlessAsked) {
  add_half_empty_node();
  node("big").architecture = "amd64";
  for (const auto& [name, price] :
       std::map<std::string, double>{{"t3.4xlarge", 5}, {"m7g.4xlarge", 7}, {"m5.4xlarge", 16}})
    add_type(name, 16, 64, price).architecture = name == "m7g.4xlarge" ? "arm64" : "amd64";
  InstanceType& with_gpu = add_type("g5.4xlarge", 16, 64, 1);
  with_gpu.architecture = "amd64";
  with_gpu.allocatable["gpu"] = 1000;
  EXPECT_EQ(types_in(cheapest()), Types{"m5.4xlarge"});
  settings.provision.pools = {{.architectures = {"amd64", "arm64"}}};
  EXPECT_EQ(types_in(cheapest()), Types{"m5.4xlarge"});
  settings.allow.holds.insert(Hold::cross_architecture);
  EXPECT_EQ(types_in(cheapest()), Types{"m7g.4xlarge"});
  settings.provision.pools = {{.types = {"t3.*", "m5.*"}}};
  EXPECT_EQ(types_in(cheapest()), Types{"t3.4xlarge"});
}

TEST_F(Catalog, BuysNoOlderGenerationThanThePoolHasUnlessAsked) {
  add_half_empty_node();
  node("big").instance_type = "m6a.8xlarge";
  add_type("m5a.4xlarge", 16, 64, 15);
  add_type("m7a.4xlarge", 16, 64, 17);
  EXPECT_EQ(types_in(cheapest()), Types{"m7a.4xlarge"});
  settings.provision.pools = {{.types = {"m5a.*", "m7a.*"}}};
  EXPECT_EQ(types_in(cheapest()), Types{"m5a.4xlarge"});
}

TEST_F(Catalog, BuysForASystemPoolOnlyIfTheConfigNamesIt) {
  add_half_empty_node();
  node("big").labels["kubernetes.azure.com/mode"] = "system";
  add_type("sixteen", 16, 64, 16);
  EXPECT_EQ(types_in(cheapest()), Types{});
  settings.provision.pools = {{.pool = "main"}};
  EXPECT_EQ(types_in(cheapest()), Types{"sixteen"});
}

TEST_F(Catalog, BuysNothingInAPoolThatIsBeingRetiredOrAZoneThatIsDown) {
  add_half_empty_node();
  add_type("sixteen", 16, 64, 16);
  add_priced_node("dead", 8, 32, 8, "z0").ready = false;
  Node& retired = add_priced_node("a-old", 8, 32, 8);
  retired.pool = "a-old";
  retired.cordoned = true;
  const Front front(*this);
  EXPECT_EQ(front.about_buying,
            Types{"the catalog has nothing that may be bought for pool a-old: none of its nodes takes pods"});
  ASSERT_FALSE(front.run.roster.new_nodes.empty());
  for (const Provision& added : front.run.roster.new_nodes)
    EXPECT_EQ(added.like + " " + added.zone, "big z1");
}

TEST_F(Catalog, APodThatNoNodeOfTodayCouldTakeGetsNoSecondOneToSurviveOn) {
  add_priced_node("a", 4, 16, 4);
  add_priced_node("b", 4, 16, 4);
  add_pod("web-1", "a");
  add_pod("giant-1", "", 100);
  add_type("huge", 128, 512, 128);
  settings.survive = Survive::node;
  const Front front(*this);
  EXPECT_EQ(types_in(front.plans.front()), Types{"huge"});
  EXPECT_EQ(front.plans.front().notes.excused, Types{"giant-1"});
}

TEST_F(Catalog, OffersADearerTypeThatAPodAsksForByName) {
  add_half_empty_node();
  const std::string key = "node.kubernetes.io/instance-type";
  node("big").labels[key] = "huge";
  pod("web-1").constraints.node_affinity = nodes_with(key, {"huge", "dear"});
  add_type("cheap", 16, 64, 14);
  add_type("dear", 16, 64, 16);
  EXPECT_EQ(types_in(cheapest()), Types{"dear"});
}

TEST_F(Catalog, TheKarpenterLikeBaselineReplacesSeveralNodesByOneButSplitsNone) {
  add_priced_node("a", 8, 32, 10);
  add_priced_node("b", 8, 32, 10);
  add_replicas("web", {"a", "a", "a", "b", "b", "b"}, {}, 2);
  add_type("sixteen", 16, 64, 16);
  add_type("four", 4, 16, 4);
  const RunSummary summary = Front(*this).run.summary;
  EXPECT_EQ(summary.baselines.at(0).name, "Karpenter-like");
  EXPECT_EQ(summary.baselines.at(0).result.objectives[Objective::resource], 16);
  EXPECT_EQ(summary.plans.at(1).objectives[Objective::resource], 12);
}

TEST_F(Catalog, AnEarlierRunsNewNodesAreMendedWithoutASearch) {
  for (int number = 0; number < 6; ++number) {
    const std::string name = "big-" + std::to_string(number);
    add_priced_node(name, 32, 128, 40);
    add_replicas("app" + std::to_string(number), std::vector<std::string>(10, name));
  }
  add_type("sixteen", 16, 64, 16);
  const Front first(*this);
  add_pod("late-1", "big-0", 0.5);
  const Front second(snapshot(), settings, {.start_from = &first.run});
  EXPECT_EQ(second.why_searched, "");
  EXPECT_EQ(second.run.summary.evaluations, 0);
  EXPECT_EQ(second.plans.front().objectives[Objective::resource], 64);
}

}  // namespace
}  // namespace stowage::testing

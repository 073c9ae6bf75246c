// How the verifier and `after` take a plan that adds nodes.

#include <gtest/gtest.h>

#include "cluster/new_nodes.hpp"
#include "cluster/node_labels.hpp"
#include "planner/verify.hpp"
#include "tests/support/builders.hpp"

namespace stowage::testing {
namespace {

class NewNode : public ::testing::Test, protected Sketch {
 protected:
  NewNode() {
    add_node("a", 8, 32, "z1").pool = "main";
    add_node("b", 8, 32, "z2").pool = "main";
    add_type("m6a.xlarge", 4, 16, 0.17);
  }

  Pod& add_daemon(const std::string& name, const std::string& node, double cores) {
    Pod& pod = add_pod(name + "-" + node, node, cores, 0);
    pod.workload = "shop/DaemonSet/" + name;
    pod.controller = Controller::other;
    pod.node_bound = true;
    return pod;
  }

  Plan plan_with(const std::vector<std::vector<std::string>>& waves) const {
    Plan plan = plan_of(waves);
    plan.provision = {added};
    return plan;
  }

  std::string fault(const std::vector<std::vector<std::string>>& waves) const {
    const auto violation = verify(snapshot(), settings, plan_with(waves)).violation;
    return violation ? violation->rule + ": " + violation->message : "";
  }

  Node made() const { return with_absent_nodes(snapshot(), {&added, 1}).nodes.back(); }

  Provision added{"new", "m6a.xlarge", "z1", "a"};
};

TEST_F(NewNode, TakesPodsOnlyFromItsWaveOn) {
  add_pod("web-1", "a");
  added.wave = 2;
  EXPECT_EQ(fault({{}, {"web-1 a>new"}}), "");
  EXPECT_EQ(fault({{"web-1 a>new"}, {}}), "provision: web-1 cannot go to new, which a later wave adds");
  EXPECT_EQ(fault({{"web-1 a>b"}}), "provision: new is to be added in wave 2, which the plan does not have");
}

TEST_F(NewNode, CountsInSpreadOnlyOnceItExists) {
  add_replicas("web", {"a", "b", ""}, {.spread = {{app_is("web"), zone_key}}});
  added.zone = "z3";
  added.wave = 2;
  EXPECT_EQ(fault({{"web-3 >a"}, {}}), "");
  added.wave = 1;
  EXPECT_TRUE(fault({{"web-3 >a"}}).starts_with("topology-spread"));
}

TEST_F(NewNode, PaysForTheDaemonsOfItsLikeAndThoseThatItsTypeDraws) {
  add_pod("web-1", "a", 3);
  add_daemon("logs", "a", 0.75);
  EXPECT_EQ(fault({{"web-1 a>new"}}), "");
  add_daemon("tuner", "b", 0.5);
  EXPECT_TRUE(fault({{"web-1 a>new"}}).starts_with("capacity"));
  add_node("c", 4, 16, "z1").pool = "main";
  node("c").instance_type = "m6a.xlarge";
  EXPECT_EQ(fault({{"web-1 a>new"}}), "");
  add_daemon("tuner", "c", 0.5);
  EXPECT_TRUE(fault({{"web-1 a>new"}}).starts_with("capacity"));
}

TEST_F(NewNode, PaysForADaemonSetThatHasNoPodYetIfItsTemplateSuits) {
  const std::string key = "node.kubernetes.io/instance-type";
  node("a").labels[key] = "m5.2xlarge";
  add_pod("web-1", "a", 3);
  Pod& model = rest.daemon_sets.emplace_back(Pod{.name = "shop/tuner",
                                                 .workload = "shop/DaemonSet/tuner",
                                                 .requests = {{"cpu", 1500}},
                                                 .node_bound = true});
  model.constraints.node_affinity = nodes_with(key, {"c6a.xlarge"});
  EXPECT_EQ(fault({{"web-1 a>new"}}), "");
  model.constraints.node_affinity = nodes_with(key, {"m6a.xlarge"});
  EXPECT_TRUE(fault({{"web-1 a>new"}}).starts_with("capacity"));
  EXPECT_TRUE(after(snapshot(), plan_with({{}})).find_pod("shop/tuner@new"));
}

TEST_F(NewNode, HasThePoolsLabelsAndLastingTaintsButThoseOfItsOwnTypeZoneAndName) {
  node("a").labels.insert({{"team", "shop"},
                           {"topology.ebs.csi.aws.com/zone", "z1"},
                           {"topology.k8s.aws/zone-id", "id-1"},
                           {"node.kubernetes.io/instance-type", "c5.2xlarge"},
                           {"karpenter.k8s.aws/instance-cpu", "8"},
                           {"karpenter.k8s.aws/instance-family", "c5"},
                           {"karpenter.k8s.aws/instance-network-bandwidth", "2500"},
                           {"karpenter.sh/capacity-type", "spot"}});
  node("a").taints = {{"node.kubernetes.io/unschedulable"}, {"team", "shop"}};
  node("a").cordoned = true;
  node("b").labels["topology.k8s.aws/zone-id"] = "id-2";
  added.zone = "z2";
  EXPECT_EQ(made().labels,
            (Labels{{host_key, "new"},
                    {zone_key, "z2"},
                    {"team", "shop"},
                    {"topology.ebs.csi.aws.com/zone", "z2"},
                    {"topology.k8s.aws/zone-id", "id-2"},
                    {"node.kubernetes.io/instance-type", "m6a.xlarge"},
                    {"karpenter.k8s.aws/instance-cpu", "4"},
                    {"karpenter.k8s.aws/instance-family", "m6a"},
                    {"karpenter.k8s.aws/instance-network-bandwidth", std::string(unknown_value)},
                    {"karpenter.sh/capacity-type", "on-demand"}}));
  EXPECT_EQ(made().taints, (std::vector<Taint>{{"team", "shop"}}));
  EXPECT_FALSE(made().cordoned);
}

TEST_F(NewNode, KeepsBackWhatThePoolsKubeletsDo) {
  add_type("m6a.2xlarge", 8, 32, 0.34);
  node("a").instance_type = "m6a.2xlarge";
  node("a").allocatable = {{"cpu", 7500}, {"memory", 32 * gibibyte}, {"pods", 30'000}};
  EXPECT_EQ(made().allocatable, (Resources{{"cpu", 3500}, {"memory", 16 * gibibyte}, {"pods", 30'000}}));
}

TEST_F(NewNode, ALabelThatCannotBeWorkedOutMeetsNoRequirement) {
  const auto admits = [&](const std::string& aspect, Requirement::Operator op, const std::string& value) {
    node("a").labels["karpenter.k8s.aws/instance-" + aspect] = "todays";
    return Requirement{"karpenter.k8s.aws/instance-" + aspect, op, {value}}.holds(made().labels);
  };
  using enum Requirement::Operator;
  EXPECT_FALSE(admits("ebs-bandwidth", not_in, "1"));
  EXPECT_FALSE(admits("ebs-bandwidth", in, "todays"));
  EXPECT_FALSE(admits("cpu-manufacturer", not_in, "amd"));
  EXPECT_TRUE(admits("hypervisor", in, "nitro"));
  EXPECT_FALSE(admits("local-nvme", exists, ""));
}

TEST_F(NewNode, GetsNoDiskVolumesOrGpusOfALargerType) {
  node("a").instance_type = "m5d.2xlarge";
  node("a").allocatable["ephemeral-storage"] = 280 * gibibyte;
  node("a").volume_limits["disks"] = 32;
  EXPECT_EQ(made().allocatable.at("ephemeral-storage"), 17 * gibibyte);
  EXPECT_EQ(made().volume_limits.at("disks"), 25);
  added.instance_type = add_type("Standard_D2ds_v5", 2, 8, 0.1).name;
  EXPECT_EQ(made().allocatable.at("ephemeral-storage"), 70 * gibibyte);
  EXPECT_EQ(made().volume_limits.at("disks"), 8);
  add_type("p4d.24xlarge", 96, 1152, 32).allocatable["gpu"] = 8000;
  added.instance_type = node("a").instance_type = "p4d.24xlarge";
  node("a").allocatable["nvidia.com/gpu"] = 7000;
  EXPECT_EQ(made().allocatable.at("nvidia.com/gpu"), 7000);
}

TEST_F(NewNode, HasTheTaintsThatItsCloudWouldGiveIt) {
  node("a").labels["kubernetes.azure.com/agentpool"] = "main";
  EXPECT_EQ(made().taints, std::vector<Taint>{});
  added.spot = true;
  EXPECT_EQ(made().taints, (std::vector<Taint>{{"kubernetes.azure.com/scalesetpriority", "spot"}}));
  added = {"new", "t2a-standard-4", "z2", "b"};
  add_type("t2a-standard-4", 4, 16, 0.15).architecture = "arm64";
  node("b").labels["cloud.google.com/gke-nodepool"] = "main";
  EXPECT_EQ(made().taints, (std::vector<Taint>{{"kubernetes.io/arch", "arm64"}}));
}

TEST_F(NewNode, NeedsAKnownTypeAndLikeAndAFreeName) {
  const Provision sound = added;
  added.instance_type = "x9.large";
  EXPECT_EQ(fault({{}}),
            "provision: new is to be of the type x9.large, which no node has and no --catalog describes");
  added.type = InstanceType{.allocatable = {{"cpu", 1000}}};
  EXPECT_EQ(fault({{}}), "");
  added = sound;
  added.like = "gone";
  EXPECT_EQ(fault({{}}), "provision: new is to be like gone, which is no node of the snapshot");
  added = sound;
  added.node = "b";
  EXPECT_EQ(fault({{}}), "provision: b is to be added, but a node has that name already");
}

TEST_F(NewNode, IsHeldToTheConfig) {
  added.spot = true;
  EXPECT_EQ(fault({{}}), "provision: new cannot be added: a spot node needs provision.spot_share");
  settings.provision.spot_share = 0.1;
  EXPECT_EQ(fault({{}}),
            "provision: the plan adds too many nodes: spot nodes may have 10% of the kept nodes' cpu");
  added.spot = false;
  settings.provision.pools = {{.max_nodes = 2}};
  EXPECT_EQ(fault({{}}),
            "provision: the plan adds too many nodes: for pool main, max_nodes is 2, old and new together");
  settings.provision.pools = {{.zones = {"z2"}}};
  EXPECT_EQ(fault({{}}),
            "provision: new cannot be added: the config does not allow the zone z1 for pool main");
}

TEST_F(NewNode, IsAnOrdinaryNodeWithItsDaemonsAfterThePlan) {
  add_pod("web-1", "a");
  add_daemon("logs", "a", 0.5);
  added.node = "another";
  Plan plan = plan_with({{"web-1 a>another"}});
  plan.release = {"a"};
  const Snapshot end = after(snapshot(), plan);
  ASSERT_EQ(end.nodes.size(), 2U);
  EXPECT_EQ(end.nodes[0].name, "another");
  EXPECT_FALSE(is_absent(end.nodes[0]));
  ASSERT_EQ(end.pods.size(), 2U);
  EXPECT_EQ(end.pods[0].name, "logs-a@another");
  EXPECT_EQ(end.pods[0].node, "another");
}

}  // namespace
}  // namespace stowage::testing

#include <csignal>

#include <fmt/format.h>

#include "tests/live/apply_nodes_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

class ApplyNodesBy : public ApplyNodes, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    ApplyNodes::SetUp();
    if (!IsSkipped() && !HasFatalFailure()) set_cloud(GetParam());
  }
};

INSTANTIATE_TEST_SUITE_P(Each, ApplyNodesBy, ::testing::Values("karpenter", "cluster-api", "command"),
                         [](const auto& each) {
                           return each.param == "cluster-api" ? "cluster_api" : each.param;
                         });

TEST_P(ApplyNodesBy, SplitsANodeOnceTheNewOnesHaveTheirDaemons) {
  add_daemon_set({.name = "logs", .millicores = 100, .start_seconds = 1});
  await_serving("logs", 1);
  const std::vector<Json> pods = pods_of("web");
  plan_with({new_node("new-1", "c2"), new_node("new-2", "c2")},
            {Json::array({move(pods[0], "new-1")}), Json::array({move(pods[1], "new-2")})}, {old});
  const Applied preview = apply(through_cloud({"--dry-run"}));
  ASSERT_TRUE(ended(preview, "dry-run"));
  EXPECT_THAT(preview.err, HasSubstr("It buys 2 nodes through " + GetParam()));
  EXPECT_THAT(preview.err, HasSubstr("then removes through " + GetParam() + ", 1 node: " + old));
  EXPECT_THAT(cloud().calls(), ElementsAre("launch c16"));

  const Applied run = apply(through_cloud());
  ASSERT_TRUE(ended(run, "done"));
  expect_machines({"c2", "c2"});
  EXPECT_EQ(run.report.at("removed"), Json::array({old}));
  EXPECT_THAT(run.report.at("released"), IsEmpty());
  ASSERT_THAT(run.report.at("added"), SizeIs(2));
  for (const int each : {0, 1}) {
    const Json& added = run.report.at("added").at(each);
    EXPECT_EQ(added.at("planned"), fmt::format("new-{}", each + 1));
    EXPECT_EQ(added.at("state"), "kept");
    EXPECT_EQ(added.at("name"), run.report.at("moves").at(each).at("landed"));
    EXPECT_THAT(node(added.at("name")).at("metadata").at("annotations").dump(),
                Not(HasSubstr("do-not-disrupt")));
  }
  const Observations observed = seen();
  for (const auto& [uid, life] : observed.lives) {
    if (life.app == "web" && life.stopped != 0) {
      EXPECT_EQ(observed.serving("logs", life.stopped), 3);
    }
  }
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_P(ApplyNodesBy, WithNoCapacityEvictsNothingAndGivesTheOtherNodeBack) {
  plan_with({new_node("new-1", "c4-scarce"), new_node("new-2", "c2")}, one_by_one("web", "new-1"), {old});
  const Applied run = apply(through_cloud());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("no capacity"));
  EXPECT_EQ(text_at(run.report, "/added/0/state"), "unavailable");
  EXPECT_EQ(text_at(run.report, "/added/1/state"), "given-back");
  expect_all_as_before(run);
  if (GetParam() == "cluster-api") {
    EXPECT_EQ(rig().get(cloud().machine_path("machinedeployments", "c4-scarce")).at("spec").at("replicas"),
              0);
  }
}

TEST_P(ApplyNodesBy, GivesBackAMachineThatNeverRegisters) {
  plan_replacement("c4-lost");
  const Applied run = apply(through_cloud({"--node-timeout", "5s"}));
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("new-1 cannot be had: after 5 s"));
  EXPECT_EQ(launches("c4-lost"), 1);
  expect_all_as_before(run);
}

TEST_P(ApplyNodesBy, StopsBeforeAnyEvictionWhenTheNodeIsSmallerThanPromised) {
  plan_replacement("c8-runt");
  const Applied run = apply(through_cloud());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("in wave 2"));
  EXPECT_EQ(text_at(run.report, "/added/0/state"), "given-back");
  expect_all_as_before(run);
}

TEST_P(ApplyNodesBy, ResumesAfterAKillWithoutBuyingAgain) {
  plan_replacement("c4-slow");
  kill_apply(*start_buying("c4-slow"));
  // As if the kill had come before the answer was recorded. A command must see to that case itself.
  if (GetParam() != "command") {
    Json orders = Json::parse(text_at(rig().get(lease_path), "/metadata/annotations/stowage~1orders"));
    orders.at(0)["accepted"] = false;
    rig().patch(lease_path, {{"metadata", {{"annotations", {{"stowage/orders", orders.dump()}}}}}});
  }
  const auto resumed = start(through_cloud({"--resume"}));
  await_line(*resumed, "Asking for 1 node");
  cloud().touch("go");
  ASSERT_TRUE(ended(Applied(resumed->wait()), "done"));
  EXPECT_EQ(launches("c4-slow"), 1);
  expect_machines({"c4-slow"});
}

TEST_P(ApplyNodesBy, AbortAfterAKillGivesTheMachineBackOnlyWithItsProvider) {
  plan_replacement("c4-slow");
  kill_apply(*start_buying("c4-slow"));
  const Applied without = abort_with({});
  EXPECT_EQ(without.status, 1);
  EXPECT_EQ(text_at(without.report, "/added/0/state"), "unsettled");
  EXPECT_EQ(text_at(without.report, "/added/0/detail"), "that needs --provider " + GetParam());
  EXPECT_THAT(cloud().machines(), SizeIs(2));

  const Applied run = abort_with(through_cloud());
  EXPECT_EQ(run.status, 0) << run.err << run.out;
  EXPECT_EQ(text_at(run.report, "/added/0/state"), "given-back");
  expect_all_as_before(run);
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_F(ApplyNodes, CarriesOutWhatOptimizeMadeOfACatalog) {
  set_cloud("karpenter");
  rig().create(deployment_object({"big", 1, 20'000}));
  ASSERT_TRUE(eventually([] { return !pods_of("big").empty(); }));
  const std::string catalog =
      scratch.write("catalog.csv",
                    "instance_type,price,cpu,memory_mib,pods,allocatable_cpu_milli,allocatable_memory_mib\n"
                    "c2,0.1,2,8192,110,2000,8192\nc4,0.19,4,16384,110,4000,16384\n"
                    "c16,0.8,16,65536,110,16000,65536\nc21,1.0,21,86016,110,21000,86016\n");
  const Finished optimized =
      stowage({"optimize", take_snapshot(), "--catalog", catalog, "-o", file("run"), "--evaluations", "12"});
  ASSERT_EQ(optimized.status, 0) << optimized.err;
  const Finished chosen =
      stowage({"choose", file("run"), "--weights", "resource=1", "-o", file("plan.json")});
  ASSERT_EQ(chosen.status, 0) << chosen.err;
  observe();
  const Applied run = apply(through_cloud());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(run.err, HasSubstr("Old and new overlap for about"));
  expect_machines({"c21", "c4"});
  await_serving("big", 1);
  await_serving("web", 2);
}

TEST_F(ApplyNodes, RefusesAPlanThatAddsNodesWithoutAProviderOrItsRole) {
  has_role = false;
  set_cloud("karpenter");
  plan_replacement("c4");
  const Applied without = apply();
  EXPECT_EQ(without.status, 2);
  EXPECT_THAT(without.err, HasSubstr("the plan adds 1 node, which needs --provider"));
  const Applied run = apply(through_cloud());
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("deploy/rbac-nodes.yaml"));
  expect_all_as_before(run);
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_F(ApplyNodes, AClaimHasThePoolsTemplateAndKeepsWithinItsLimits) {
  set_cloud("karpenter");
  plan_replacement("c4-slow");
  rig().patch(pool_path, {{"spec", {{"limits", {{"cpu", 19}}}}}});
  const Applied refused = apply(through_cloud());
  ASSERT_TRUE(ended(refused, "declined"));
  EXPECT_THAT(text_at(refused.report, "/differences/0"), HasSubstr("limits cpu to 19, and would have 20"));

  rig().patch(pool_path, {{"spec", {{"limits", {{"cpu", "20"}}}}}});
  const auto applying = start_buying("c4-slow");
  const Json claim = rig().items(std::string(claims_path) + "?labelSelector=stowage/order").at(0);
  const Json& metadata = claim.at("metadata");
  EXPECT_EQ(metadata.at("labels"), Json({{"karpenter.sh/nodepool", "general"},
                                         {"tier", "general"},
                                         {"example.com/team", "blue"},
                                         {"example.com/cloudclass", "usual"},
                                         {"stowage/order", name_of(claim)}}));
  EXPECT_EQ(metadata.at("annotations").at("karpenter.sh/nodepool-hash"), "42");
  EXPECT_EQ(metadata.at("annotations").at("example.com/note"), "hi");
  EXPECT_EQ(metadata.at("annotations").at("karpenter.sh/do-not-disrupt"), "true");
  EXPECT_EQ(text_at(metadata, "/ownerReferences/0/uid"), text_at(rig().get(pool_path), "/metadata/uid"));
  for (const char* key : {"nodeClassRef", "expireAfter", "startupTaints"})
    EXPECT_EQ(claim.at("spec").at(key), rig().get(pool_path).at("spec").at("template").at("spec").at(key));
  cloud().touch("go");
  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(node(run.report.at("added").at(0).at("name"))
                .at("metadata")
                .at("labels")
                .at("karpenter.sh/capacity-type"),
            "on-demand");
  EXPECT_THAT(rig().items(claims_path).at(0).at("metadata").at("annotations").dump(),
              Not(HasSubstr("do-not-disrupt")));
}

TEST_F(ApplyNodes, BuysNothingIfAnOldNodeCouldNotBeRemoved) {
  set_cloud("karpenter");
  rig().create(node_object("managed"));
  plan_with({new_node("new-1", "c4")}, one_by_one("web", "new-1"), {old, "managed"});
  const Applied run = apply(through_cloud());
  ASSERT_TRUE(ended(run, "declined"));
  EXPECT_THAT(text_at(run.report, "/differences/0"),
              HasSubstr("managed cannot be removed: it has no NodeClaim"));
  expect_all_as_before(run);
}

TEST_F(ApplyNodes, RemovesAnEmptiedNodeAheadOfTheEndAndSaysWhichItCannot) {
  set_cloud("karpenter");
  const std::string idle = cloud().add_node("c2");
  rig().create(node_object("managed"));
  rig().create(node_object("b", 8));
  // A real node takes a while to go.
  rig().patch("/api/v1/nodes/" + idle, {{"metadata", {{"finalizers", Words{"example.com/slow"}}}}});
  plan(one_by_one("web"), {old, idle, "managed"});
  const Applied run = apply(through_cloud());
  rig().patch("/api/v1/nodes/" + idle, {{"metadata", {{"finalizers", nullptr}}}});
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_LT(run.err.find("Removing " + idle), run.err.find("Wave 2 of 2"));
  EXPECT_THAT(run.report.at("removed"), ::testing::UnorderedElementsAre(old, idle));
  EXPECT_EQ(text_at(run.report, "/not_removed/0/node"), "managed");
  EXPECT_TRUE(cordoned("managed"));
  expect_machines({});
}

TEST_F(ApplyNodes, CtrlCGivesTheNodeBackAndAResumeBuysAnother) {
  set_cloud("command");
  plan_replacement("c4-slow");
  const auto applying = start_buying("c4-slow");
  applying->send(SIGINT);
  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "interrupted"));
  expect_all_as_before(run);
  cloud().touch("go");
  ASSERT_TRUE(ended(apply(through_cloud({"--resume"})), "done"));
  expect_machines({"c4-slow"});
}

TEST_F(ApplyNodes, OtherPodsKeepOffANewNodeAndOneWithPodsOutlastsAnAbort) {
  set_cloud("command");
  rig().create(node_object("b", 2));
  plan_replacement("c32");
  const auto applying = start(through_cloud({"--pause", "10m"}));
  await_line(*applying, "Pausing");
  rig().create(pod_object({"stranger"}));
  await_serving("stranger", 1);
  EXPECT_THAT(apps_on("b"), ElementsAre("stranger"));
  kill_apply(*applying);
  const Applied aborted = abort_with(through_cloud());
  EXPECT_EQ(aborted.status, 0) << aborted.err;
  EXPECT_EQ(text_at(aborted.report, "/added/0/state"), "kept");
  expect_machines({"c16", "c32"});

  // The plan knows its node again, though the lease has gone.
  ASSERT_TRUE(ended(apply(through_cloud({"--repair"})), "done"));
  EXPECT_EQ(launches("c32"), 1);
  expect_machines({"c32"});
}

TEST_F(ApplyNodes, ALaterPlanGivesBackWhatAnEarlierOneLeft) {
  set_cloud("command");
  plan_replacement("c4-slow");
  kill_apply(*start_buying("c4-slow"));
  abort_with({});
  rig().create(node_object("b", 8));
  plan(Json::array(), {"b"});
  const Applied without = apply();
  ASSERT_TRUE(ended(without, "done"));
  EXPECT_THAT(without.err, HasSubstr("an earlier apply asked for stowage-"));

  plan_with({new_node("spare", "c2")}, Json::array({Json::array()}), {});
  const Applied run = apply(through_cloud());
  ASSERT_TRUE(ended(run, "done"));
  expect_machines({"c16", "c2"});
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_F(ApplyNodes, ARepairDoesWithTheNodesThatCame) {
  set_cloud("karpenter");
  const std::vector<Json> pods = pods_of("web");
  plan_with({new_node("new-1", "c4"), new_node("new-2", "c4-scarce", 2)},
            {Json::array({move(pods[0], "new-1")}), Json::array({move(pods[1], "new-2")})}, {old});
  const Applied run = apply(through_cloud({"--repair"}));
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(text_at(run.report, "/added/1/state"), "unavailable");
  EXPECT_THAT(apps_on(run.report.at("added").at(0).at("name")), ElementsAre("web", "web"));
  expect_machines({"c4"});
}

TEST_F(ApplyNodes, ARepairOfAStalePlanBuysOnlyWhatItStillNeeds) {
  set_cloud("command");
  const std::vector<Json> pods = pods_of("web");
  plan_with({new_node("new-1", "c2"), new_node("new-2", "c2")},
            {Json::array({move(pods[0], "new-1")}), Json::array({move(pods[1], "new-2")})}, {old});
  Json stale = Json::parse(contents_of(file("plan.json")));
  stale["provision"][0] = new_node("new-1", "c4");
  stale["waves"][1][0]["to"] = "new-1";
  stale["waves"].push_back(Json::array({{{"pod", "shop/gone"}, {"from", old}, {"to", "new-2"}}}));
  scratch.write("plan.json", stale.dump());
  ASSERT_TRUE(ended(apply(through_cloud()), "stale"));
  ASSERT_TRUE(ended(apply(through_cloud({"--repair"})), "done"));
  EXPECT_EQ(launches("c2"), 0);
  expect_machines({"c4"});
}

TEST_F(ApplyNodes, WorksWithoutSteeringAndBuysEachNodeInItsWave) {
  set_cloud("command");
  const std::vector<Json> pods = pods_of("web");
  plan_with({new_node("new-1", "c2"), new_node("new-2", "c2", 2)},
            {Json::array({move(pods[0], "new-1")}), Json::array({move(pods[1], "new-2")})}, {old});
  const Applied run = apply(through_cloud({"--no-steering"}));
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_LT(run.err.find("Wave 1 of 2"), run.err.rfind("Asking for 1 node"));
  expect_machines({"c2", "c2"});
}

TEST_F(ApplyNodes, NeverRemovesANamesake) {
  set_cloud("command");
  rig().create(node_object("idle"));
  rig().create(node_object("b", 8));
  plan(one_by_one("web"), {old, "idle"});
  const auto applying = start(through_cloud({"--pause", "10m"}));
  await_line(*applying, "Pausing");
  kill_apply(*applying);
  rig().remove("/api/v1/nodes/idle");
  rig().create(node_object("idle"));
  const Applied run = apply(through_cloud({"--resume"}));
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_EQ(run.report.at("removed"), Json::array({old}));
  EXPECT_THAT(text_at(run.report, "/not_removed/0/detail"), HasSubstr("another machine"));
}

TEST_F(ApplyNodes, ADeadlineSparesTheNodeThatALaterOneIsToBeLike) {
  set_cloud("command");
  const std::string idle = cloud().add_node("c2");
  const std::vector<Json> pods = pods_of("web");
  Json later = new_node("new-2", "c4", 2);
  later["like"] = idle;
  plan_with({new_node("new-1", "c4"), later},
            {Json::array({move(pods[0], "new-1")}), Json::array({move(pods[1], "new-2")})}, {old, idle});
  const Applied run = apply(through_cloud({"--pause", "20m", "--deadline", "10m"}));
  ASSERT_TRUE(ended(run, "deadline"));
  EXPECT_THAT(run.report.at("removed"), IsEmpty());
  ASSERT_TRUE(ended(apply(through_cloud({"--resume"})), "done"));
  expect_machines({"c4", "c4"});
}

TEST_F(ApplyNodes, SaysSoonThatADaemonSetsPodHasNoRoomOnTheNewNode) {
  set_cloud("command");
  add_daemon_set({.name = "logs", .millicores = 1500});
  await_serving("logs", 1);
  plan_replacement("c5-runt");
  const Applied run = apply(through_cloud());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"),
              HasSubstr("new-1 cannot be had: it has no room for its pod shop/logs"));
  expect_all_as_before(run);
}

TEST_F(ApplyNodes, TakesSizesAndHoldsFromItsOptionsWhereThePlanHasNone) {
  set_cloud("command");
  rig().create(deployment_object({"lone", 1, 100}));
  await_serving("lone", 1);
  Json waves = one_by_one("web", "new-1");
  waves.push_back(one_by_one("lone", "new-1").at(0));
  Json bare = new_node("new-1", "c4");
  bare.erase("type");
  plan_with({bare}, waves, {old});
  Json whole = Json::parse(contents_of(file("plan.json")));
  whole.erase("settings");
  scratch.write("plan.json", whole.dump());
  const std::string catalog =
      scratch.write("catalog.csv", "instance_type,price,cpu,memory_mib\nc4,0.19,4,16384\n");
  EXPECT_THAT(apply(through_cloud()).out, HasSubstr("no --catalog describes"));
  EXPECT_THAT(apply(through_cloud({"--catalog", catalog})).out, HasSubstr("sole-replica"));
  ASSERT_TRUE(ended(apply(through_cloud({"--catalog", catalog, "--allow", "sole-replica"})), "done"));
  expect_machines({"c4"});
}

TEST_F(ApplyNodes, ClusterApiLeavesReplicasThatAreAnothers) {
  set_cloud("cluster-api");
  const std::string idle = cloud().add_node("c16");
  plan_with({new_node("new-1", "c4")}, Json::array({Json::array()}), {idle});
  const auto obstacle = [&] {
    const Applied run = apply(through_cloud({"--dry-run"}));
    EXPECT_TRUE(ended(run, "declined"));
    return run.report.at("differences").dump();
  };
  const auto annotate = [](const std::string& path, const std::string& key, const Json& value) {
    rig().patch(path, {{"metadata", {{"annotations", {{key, value}}}}}});
  };
  const std::string small = cloud().machine_path("machinedeployments", "c4");
  annotate(small, "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size", "0");
  annotate(
      cloud().machine_path("machines", text_at(node(old), "/metadata/annotations/cluster.x-k8s.io~1machine")),
      "cluster.x-k8s.io/delete-machine", "");
  EXPECT_THAT(obstacle(),
              ::testing::AllOf(HasSubstr("has a max-size of 0"), HasSubstr("might delete the Machine")));

  const Json topology = {{"apiVersion", "cluster.x-k8s.io/v1beta2"},
                         {"kind", "MachineDeployment"},
                         {"metadata", {{"name", "c4"}, {"namespace", "default"}}},
                         {"spec", {{"replicas", 0}}}};
  const Finished applied =
      rig().kubectl({"apply", "--server-side", "--field-manager=capi-topology", "--validate=false", "-f",
                     scratch.write("topology.json", topology.dump())});
  ASSERT_EQ(applied.status, 0) << applied.err;
  EXPECT_THAT(obstacle(), HasSubstr("has its replicas set by capi-topology"));
  rig().remove(small);
  EXPECT_THAT(obstacle(), HasSubstr("no MachineDeployment makes on-demand c4 in east"));
}

TEST_F(ApplyNodes, ClusterApiLowersReplicasOnceAcrossAKillInAnotherClustersV1beta1) {
  has_role = false;
  set_cloud("cluster-api", "v1beta1");
  const std::string idle = cloud().add_node("c16");
  const std::string path = cloud().machine_path("machinedeployments", "c16");
  ASSERT_TRUE(eventually([&] {
    const Json deployment = rig().get(path);
    return deployment.at("status").at("observedGeneration") == deployment.at("metadata").at("generation");
  }));
  plan(Json::array(), {idle});
  cloud().touch("hold");
  Words options = through_cloud({"--management-kubeconfig", rig().admin_kubeconfig()});
  const auto applying = start(options);
  ASSERT_TRUE(eventually([&] { return rig().get(path).at("spec").at("replicas") == 1; })) << applying->err();
  kill_apply(*applying);

  const Applied aborted = abort_with({});
  EXPECT_EQ(text_at(aborted.report, "/not_removed/0/node"), idle);
  EXPECT_TRUE(cordoned(idle));
  const auto again = start(options);
  await_line(*again, "Removing " + idle);
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::filesystem::remove(cloud().file("hold"));
  ASSERT_TRUE(ended(Applied(again->wait()), "done"));
  expect_machines({"c16"});
  EXPECT_EQ(rig().get(path).at("spec").at("replicas"), 1);
  EXPECT_THAT(apps_on(old), SizeIs(2));
}

}  // namespace
}  // namespace stowage::testing

#include <csignal>

#include <fmt/format.h>

#include "tests/service/operate/operating.hpp"

namespace stowage::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

class Operate : public Operating {
 protected:
  static ::testing::AssertionResult is(const Applied& run, const std::string& state) {
    if (run.status == (state == "failed" || state == "stopped" ? 1 : 0) &&
        text_at(run.report, "/state") == state)
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "status " << run.status << "\n" << run.err << run.out;
  }

  static Words requests_of(const Words& verbs) {
    Words paths;
    for (const Json& event : rig().audit()) {
      const std::string path = event.at("requestURI");
      if (std::ranges::count(verbs, text_at(event, "/verb")) > 0 &&
          path.find("selfsubjectaccessreviews") == std::string::npos)
        paths.push_back(path);
    }
    return paths;
  }

  static void set_not_ready(const std::string& name) {
    rig().patch(fmt::format("/api/v1/nodes/{}/status", name),
                {{"status", {{"conditions", Json::array({{{"type", "Ready"}, {"status", "False"}}})}}}});
  }

  static Finished tell_loop(const char* option) {
    return stowage({"operate", option, "--kubeconfig", rig().admin_kubeconfig()});
  }

  /// Returns between the two waves of its plan.
  std::unique_ptr<Replica> start_slow_apply(Words options = {}) const {
    options.insert(options.end(), {"--yes", "--wave-pause=10m", "--config",
                                   scratch.write("config.yaml", "waves: {moves: 1}")});
    auto replica = operate(options);
    replica->await("Pausing for");
    EXPECT_THAT(cordoned_nodes(), SizeIs(2));
    return replica;
  }
};

TEST_F(Operate, AdvisesWithReadRightsAndFollowsChangesWithoutListingAgain) {
  install({});
  set_sparse_scene();
  const auto replica = operate({"--node-cooldown=0"});
  replica->await("advised: it releases");
  const std::size_t lists = requests_of({"list"}).size();
  rig().create(node_object("d"));
  replica->await("from 24 to");
  rig().remove("/api/v1/nodes/d");
  EXPECT_TRUE(eventually([&] { return replica->rounds().at(0).at("price") == 18; })) << replica->log();
  EXPECT_THAT(requests_of({"list"}), SizeIs(lists));
  EXPECT_THAT(requests_of({"create", "update", "patch", "delete"}), IsEmpty());

  lacks_rights = true;
  const Applied refused = operate_once({"--yes"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("may not patch pods"));
}

TEST_F(Operate, OnceCutsTheBillTellsOfItAndThenDoesNothing) {
  install({"mode=apply", "provider=karpenter"});
  set_sparse_cloud();
  const Words options{"--yes", "--provider=karpenter", "--catalog", catalog()};
  const Applied first = operate_once(options);
  ASSERT_TRUE(is(first, "applied"));
  EXPECT_THAT(first.err, HasSubstr("Karpenter also consolidates the NodePool general"));
  EXPECT_GE(first.report.at("promised"), 0.379);
  EXPECT_TRUE(eventually([&] { return rig().items("/api/v1/nodes").size() == 1; }));
  EXPECT_THAT(cloud->machines(), SizeIs(1));
  EXPECT_THAT(event_reasons("shop"), Words(first.report.at("moved").get<int>(), "Moved"));
  EXPECT_THAT(event_reasons("default"), Contains("Removed"));

  const std::size_t evicted = evictions().size();
  const Applied second = operate_once(options);
  ASSERT_TRUE(is(second, "idle"));
  EXPECT_THAT(text_at(second.report, "/reason"), HasSubstr("The cooldown holds 1 workload"));
  EXPECT_THAT(evictions(), SizeIs(evicted));
  const auto later = operate(options);
  later->await("idle");
  const Json applied = later->rounds().back();
  EXPECT_NEAR(applied.at("seen"), applied.at("promised"), 1e-6);
}

TEST_F(Operate, WaitsForApprovalAndOpensItsCordonsAgainForPendingPods) {
  install({"mode=approve"}, true);
  rig().patch("/apis/apps/v1/namespaces/stowage/deployments/stowage-operate", {{"spec", {{"replicas", 0}}}});
  set_sparse_scene();
  const auto replica = operate({"--await-approval"});
  replica->await("stowage status --approve 1");
  EXPECT_THAT(cordoned_nodes(), IsEmpty());
  EXPECT_EQ(replica->status({"--approve", "1"}).status, 0);
  replica->await("applied: it releases");
  EXPECT_THAT(cordoned_nodes(), SizeIs(2));
  replica->await("idle: ");
  EXPECT_THAT(replica->status({}).out,
              HasSubstr("The loop of default runs. It made 2 moves in the last day."));

  start_served({deployment_object({"big", 1, 3500})});
  EXPECT_THAT(cordoned_nodes(), SizeIs(1));
}

TEST_F(Operate, APendingPodAndAFatalNodeDoNotWaitForAWindow) {
  install({"mode=apply", "provider=karpenter"});
  set_sparse_cloud();
  const std::time_t later = std::time(nullptr) + 3 * 86'400;
  std::string day(16, 0);
  day.resize(std::strftime(day.data(), day.size(), "%a", std::gmtime(&later)));
  const Words options{"--yes", "--provider=karpenter", "--catalog", catalog(), "--window",
                      day,     "--pending-grace=0"};
  EXPECT_THAT(text_at(operate_once(options).report, "/reason"), HasSubstr("the next window opens on " + day));

  rig().create(deployment_object({"big", 1, 6000}));
  ASSERT_TRUE(eventually([] { return !pods_of("big").empty(); }));
  ASSERT_TRUE(is(operate_once(options), "applied"));
  await_serving("big", 1);
  EXPECT_THAT(cloud->machines(), ElementsAre("c4", "c4", "c4", "c8"));

  // The grade falls soon after an apply, which stops consolidation but no duty.
  const std::string sick = pods_of("web").at(0).at("spec").at("nodeName");
  set_not_ready(sick);
  ASSERT_TRUE(is(operate_once(options), "applied"));
  EXPECT_THAT(apps_on(sick), IsEmpty());
  EXPECT_TRUE(is(operate_once(options), "stopped"));
}

TEST_F(Operate, StopsItselfAfterAFailedApplyUntilItIsResumed) {
  install({"mode=apply"});
  set_sparse_scene();
  const EvictionWebhook webhook(rig());
  webhook.refuse(500, "the mesh is down");
  ASSERT_TRUE(is(operate_once({"--yes", "--budget-timeout=2s", "--api-timeout=2s"}), "failed"));
  EXPECT_THAT(cordoned_nodes(), IsEmpty());
  webhook.allow();
  const Applied stopped = operate_once({"--yes"});
  ASSERT_TRUE(is(stopped, "stopped"));
  EXPECT_THAT(text_at(stopped.report, "/reason"), HasSubstr("an apply failed"));
  EXPECT_THAT(event_reasons("stowage"), Contains("Stopped"));

  EXPECT_EQ(tell_loop("--resume").status, 0);
  EXPECT_THAT(text_at(operate_once({"--yes"}).report, "/state"), ::testing::AnyOf("idle", "applied"));
}

TEST_F(Operate, AnAnnotationPausesItInTheMiddleOfAnApply) {
  install({"mode=apply"});
  set_sparse_scene();
  const auto replica = start_slow_apply({"--cooldown=0", "--node-cooldown=0"});
  EXPECT_EQ(tell_loop("--pause").status, 0);
  replica->await("paused: by the annotation");
  EXPECT_THAT(cordoned_nodes(), IsEmpty());
  EXPECT_THAT(evictions(), SizeIs(1));
  EXPECT_EQ(replica->status({"--resume", "default"}).status, 2);
  EXPECT_EQ(tell_loop("--resume").status, 0);
  replica->await("applied: it releases");
}

TEST_F(Operate, CarriesOnAfterAKillWithItsDatabase) {
  install({"mode=apply"});
  set_sparse_scene();
  start_slow_apply({"--db", file("db")}).reset();
  lapse_lease();
  const auto again = operate({"--yes", "--db", file("db")});
  again->await("applied: it releases");
  EXPECT_THAT(again->log(), Not(HasSubstr("Clearing up")));
  EXPECT_THAT(evictions(), SizeIs(2));
  EXPECT_THAT(cordoned_nodes(), SizeIs(2));
}

TEST_F(Operate, TheOtherReplicaStandsByAndClearsUpAfterTheLeader) {
  install({"mode=apply"});
  set_sparse_scene();
  auto leader = start_slow_apply();
  const auto other = operate({"--yes", "--moves-per-day=2"});
  other->await("Standing by, as another operate is running");
  EXPECT_EQ(operate_once({"--yes"}).status, 1);
  leader.reset();
  lapse_lease();
  other->await("Clearing up after an apply that was cut off");
  other->await("the day's budget of 2 moves is spent");
  EXPECT_THAT(evictions(), SizeIs(1));
  EXPECT_THAT(other->rounds().dump(), HasSubstr("the process that had it ended"));
}

TEST_F(Operate, LeavesNoCordonWhenItIsToldToEnd) {
  install({"mode=apply"});
  set_sparse_scene();
  const auto replica = start_slow_apply();
  replica->process().send(SIGTERM);
  const Finished ended = replica->process().wait();
  EXPECT_EQ(ended.status, 0) << ended.err;
  EXPECT_THAT(cordoned_nodes(), IsEmpty());
  EXPECT_THAT(rig().items("/apis/coordination.k8s.io/v1/namespaces/stowage/leases"), IsEmpty());
}

TEST_F(Operate, WindsAnApplyDownForANodeThatIsLostMeanwhile) {
  install({"mode=apply"});
  set_sparse_scene();
  rig().create(node_object("d", 8));
  rig().create(pod_object({"ballast"}, "d"));
  rig().create(node_object("lost"));
  rig().create(pod_object({"stranger"}, "lost"));
  const auto replica =
      operate({"--yes", "--wave-pause=5s", "--config", scratch.write("config.yaml", "waves: {moves: 1}")});
  replica->await("Pausing for");
  set_not_ready("lost");
  replica->await("stopped: just after an apply, the cluster's grade fell");
  EXPECT_THAT(replica->log(), HasSubstr("A node has turned fatal"));
  EXPECT_THAT(evictions(), SizeIs(1));
  EXPECT_THAT(cordoned_nodes(), IsEmpty());
}

TEST_F(Operate, DoesItsDutiesWithAnotherTypeWhenOneIsScarceAndPrometheusIsDown) {
  install({"mode=apply", "provider=karpenter"});
  set_sparse_cloud();
  rig().create(deployment_object({"big", 1, 6000}));
  ASSERT_TRUE(eventually([] { return !pods_of("big").empty(); }));
  const std::string types =
      scratch.write("types.csv", contents_of(catalog()) + "c8-scarce,0.3,8,32768,110,8000,32768\n");
  // A server of our own, which is no Prometheus.
  const auto other = operate({});
  const Words options{
      "--yes", "--provider=karpenter", "--catalog", types, "--pending-grace=0", "--prometheus", other->url()};
  ASSERT_TRUE(is(operate_once(options), "dropped"));
  ASSERT_TRUE(is(operate_once(options), "applied"));
  await_serving("big", 1);
  EXPECT_THAT(text_at(operate_once(options).report, "/reason"), HasSubstr("usage cannot be measured"));
}

TEST_F(Operate, KeepsItsRightsUntilItsApplyHasWoundDown) {
  install({"mode=apply"});
  set_sparse_scene();
  const auto replica = start_slow_apply();
  EXPECT_THAT(helm({"upgrade", "stowage", source_path("deploy/chart"), "--set", "mode=advise"}).err,
              HasSubstr("an apply is under way"));
  EXPECT_THAT(helm({"get", "hooks", "stowage"}).out,
              ::testing::AllOf(HasSubstr("pre-delete"), HasSubstr("- --retire")));
  const Finished retired = stowage(arguments_with({"--retire"}));
  EXPECT_EQ(retired.status, 0) << retired.err;
  EXPECT_THAT(cordoned_nodes(), IsEmpty());
  EXPECT_FALSE(rig().has(lease_path));
  EXPECT_THAT(evictions(), SizeIs(1));
}

TEST_F(Operate, MovesNoPodForANodeThatItsProviderCannotRemove) {
  install({"mode=apply", "provider=karpenter"});
  set_sparse_scene();
  cloud.emplace(rig(), "karpenter");
  const Applied run = operate_once({"--yes", "--provider=karpenter"});
  ASSERT_TRUE(is(run, "dropped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("it has no NodeClaim"));
  EXPECT_THAT(evictions(), IsEmpty());
}

}  // namespace
}  // namespace stowage::testing

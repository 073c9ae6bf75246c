#include <csignal>

#include "tests/live/apply_fixture.hpp"
#include "tests/live/rig/neighbours.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

class ApplyFirst : public Applying {
 protected:
  /// Plans to move the one pod of "web" to "b". No other pod of it is Ready until the test says so.
  void plan_a_slow_move(int min_ready_seconds = 0) {
    Json web = deployment_object({.name = "web", .ready_by_itself = false});
    web["spec"]["minReadySeconds"] = min_ready_seconds;
    set_served_scene({web});
    old_ = pods_of("web").at(0);
    plan(Json::array({Json::array({move_first(old_, "b")})}), {"a"}, starting_first());
  }

  /// Returns once the new pod runs beside the old one.
  std::unique_ptr<Process> start_overlap(const Words& options = {}) {
    auto applying = start(options);
    EXPECT_TRUE(eventually([&] { return !running_new_pod().empty() || applying->ended(); }));
    EXPECT_FALSE(applying->ended()) << applying->err();
    return applying;
  }

  std::string running_new_pod() const {
    for (const Json& pod : pods_of("web")) {
      if (name_of(pod) != name_of(old_) && text_at(pod, "/status/phase") == "Running") return name_of(pod);
    }
    return "";
  }

  void expect_the_old_pod_as_it_was() {
    await_serving("web", 1);
    const Json metadata = pods_of("web").at(0).at("metadata");
    for (const char* key : {"uid", "labels", "annotations", "ownerReferences"})
      EXPECT_EQ(metadata.at(key), old_.at("metadata").at(key));
    EXPECT_THAT(evictions(), IsEmpty());
  }

  void expect_only_the_new_pod() {
    await_serving("web", 1);
    EXPECT_EQ(text_at(pods_of("web").at(0), "/spec/nodeName"), "b");
    EXPECT_THAT(evictions(), ElementsAre(text_at(old_, "/metadata/uid")));
  }

  static void kill(Process& applying) {
    applying.send(SIGKILL);
    EXPECT_EQ(applying.wait().status, -SIGKILL);
  }

  Json old_;
};

TEST_F(ApplyFirst, MovesSoleReplicasAndNoServiceLosesItsEndpoint) {
  set_served_scene({deployment_object({.name = "mail", .start_seconds = 1}),
                    deployment_object({.name = "pay", .start_seconds = 2, .stop_seconds = 1}),
                    deployment_object({.name = "web", .replicas = 2, .start_seconds = 1})});
  Json tight = budget_object("pay", 0);
  tight["spec"].erase("maxUnavailable");
  tight["spec"]["minAvailable"] = 1;
  rig().create(tight);
  rig().create(budget_object("web", 1));
  await_serving("pay", 1);
  await_serving("web", 2);
  Json wave;
  for (const char* app : {"mail", "pay", "web"}) wave.push_back(move_first(pods_of(app)[0], "b"));
  plan(Json::array({wave, Json::array({move_first(pods_of("web")[1], "b")})}), {"a"}, starting_first());

  const Applied preview = apply({"--dry-run"});
  ASSERT_TRUE(ended(preview, "dry-run"));
  EXPECT_THAT(preview.err, HasSubstr("In 4 of them the new pod starts first."));
  EXPECT_THAT(preview.err, HasSubstr("No workload goes down."));

  const Applied run = apply();
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(seen().arrivals, UnorderedElementsAre("mail b", "pay b", "web b", "web b"));
  EXPECT_THAT(evictions(), SizeIs(4));
  EXPECT_EQ(run.report.at("released"), Json::array({"a"}));
  for (const Json& each : run.report.at("moves"))
    EXPECT_TRUE(each.at("start_first") && each.at("evicted")) << each;
}

TEST_F(ApplyFirst, ThePreviewNamesWhatGoesDownAndTheWatchSeesIt) {
  set_served_scene({deployment_object({.name = "mail", .start_seconds = 2}), deployment_object({"web"})});
  // Of two sole replicas, only one may be taken down.
  const Json lift = {{"selector", "app=mail"}, {"allow", Words{"sole-replica"}}};
  Json rest = starting_first();
  rest["settings"]["lift"] = Json::array({lift});
  plan(Json::array({Json::array({move(pods_of("mail")[0], "b"), move_first(pods_of("web")[0], "b")})}), {},
       rest);
  const Applied preview = apply({"--dry-run"});
  EXPECT_THAT(preview.err, HasSubstr("1 workload goes down: shop/Deployment/mail."));
  EXPECT_EQ(preview.report.at("outages"), Json::array({"shop/Deployment/mail"}));
  expected_outages = {"mail"};
  EXPECT_TRUE(ended(apply({"--budget-timeout", "20s"}), "done"));
}

TEST_F(ApplyFirst, UndoesAMoveWhoseNewPodIsNeverReady) {
  plan_a_slow_move();
  const Applied run = apply({"--pod-timeout", "3s"});
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/differences/0"), HasSubstr("its old pod stays"));
  EXPECT_EQ(run.report.at("moves").at(0).at("evicted"), false);
  expect_the_old_pod_as_it_was();
}

TEST_F(ApplyFirst, KeepsTheOldPodUntilTheNewOneHasStayedReady) {
  plan_a_slow_move(500);
  const auto applying = start_overlap();
  set_ready(running_new_pod(), true);
  std::this_thread::sleep_for(std::chrono::seconds(3));
  applying->send(SIGINT);
  ASSERT_TRUE(ended(Applied(applying->wait()), "interrupted"));
  expect_the_old_pod_as_it_was();
}

TEST_F(ApplyFirst, UndoesAMoveWhoseOldPodMayNotBeEvicted) {
  set_served_scene({deployment_object({"web"})});
  old_ = pods_of("web").at(0);
  const EvictionWebhook webhook(rig());
  webhook.refuse(403, "not now");
  plan(Json::array({Json::array({move_first(old_, "b")})}), {}, starting_first());
  const Applied run = apply({"--budget-timeout", "1s"});
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("not now"));
  expect_the_old_pod_as_it_was();
}

TEST_F(ApplyFirst, CtrlCHandsTheOldPodBackAndResumeMovesIt) {
  plan_a_slow_move();
  auto applying = start_overlap();
  applying->send(SIGINT);
  ASSERT_TRUE(ended(Applied(applying->wait()), "interrupted"));
  expect_the_old_pod_as_it_was();

  applying = start_overlap({"--resume"});
  set_ready(running_new_pod(), true);
  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  expect_only_the_new_pod();
}

TEST_F(ApplyFirst, TheDeadlineHandsTheOldPodBack) {
  plan_a_slow_move();
  const auto applying = start_overlap({"--deadline", "12s"});
  ASSERT_TRUE(ended(Applied(applying->wait()), "deadline"));
  expect_the_old_pod_as_it_was();
  EXPECT_FALSE(cordoned("a"));
}

TEST_F(ApplyFirst, ARolloutMeanwhileLeavesNoOldPod) {
  plan_a_slow_move();
  const auto applying = start_overlap();
  roll_out("web", {{"fake-kubelet/ready", "true"}, {"fake-kubelet/start-seconds", "2"}});
  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  await_serving("web", 1);
  EXPECT_EQ(text_at(pods_of("web").at(0), "/metadata/annotations/fake-kubelet~1ready"), "true");
  EXPECT_THAT(evictions(), ElementsAre(text_at(old_, "/metadata/uid")));
}

TEST_F(ApplyFirst, ResumeAfterAKillFinishesTheMove) {
  plan_a_slow_move();
  kill(*start_overlap());
  lapse_lease();
  const std::string replacement = running_new_pod();
  EXPECT_TRUE(ended(apply(), "stopped"));
  const auto applying = start({"--resume"});
  await_line(*applying, "Wave 1 of 1");
  EXPECT_THAT(evictions(), IsEmpty());
  set_ready(replacement, true);
  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(text_at(run.report, "/moves/0/replacement"), "shop/" + replacement);
  expect_only_the_new_pod();
}

TEST_F(ApplyFirst, AbortAfterAKillHandsTheOldPodBack) {
  plan_a_slow_move();
  kill(*start_overlap());
  lapse_lease();
  const Finished run = abort_apply();
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("Handed back 1 detached pod"));
  expect_the_old_pod_as_it_was();
}

TEST_F(ApplyFirst, AbortAfterAKillEvictsTheOldPodOnceTheNewOneServes) {
  plan_a_slow_move();
  kill(*start_overlap());
  lapse_lease();
  set_ready(running_new_pod(), true);
  EXPECT_THAT(abort_apply().out, HasSubstr("Evicted 1 detached pod"));
  expect_only_the_new_pod();
}

class ApplyFirstThen : public ApplyFirst, public ::testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Each, ApplyFirstThen, ::testing::Values("resume", "abort"),
                         [](const auto& each) { return each.param; });

TEST_P(ApplyFirstThen, AKillAndARolloutThatDeletesTheReplicaSetLeaveNoOldPod) {
  plan_a_slow_move();
  rig().patch(deployment_path("web"), {{"spec", {{"revisionHistoryLimit", 0}}}});
  kill(*start_overlap());
  lapse_lease();
  roll_out("web", {{"fake-kubelet/ready", "true"}});
  const std::string replica_set =
      "/apis/apps/v1/namespaces/shop/replicasets/" + text_at(old_, "/metadata/ownerReferences/0/name");
  ASSERT_TRUE(eventually([&] { return !rig().has(replica_set); }));
  await_serving("web", 2);
  EXPECT_EQ(GetParam() == "resume" ? apply({"--resume"}).status : abort_apply().status, 0);
  await_serving("web", 1);
  EXPECT_THAT(evictions(), ElementsAre(text_at(old_, "/metadata/uid")));
}

TEST_F(ApplyFirst, TheOldPodGoesWithItsDeployment) {
  plan_a_slow_move();
  kill(*start_overlap());
  lapse_lease();
  expected_outages = {"web"};
  rig().remove(deployment_path("web"));
  EXPECT_TRUE(eventually([] { return pods_of("web").empty(); }));
  EXPECT_EQ(abort_apply().status, 0);
}

TEST_F(ApplyFirst, DetachesNothingOnceTheDeploymentForbidsIt) {
  plan_a_slow_move();
  rig().patch(deployment_path("web"),
              {{"spec", {{"strategy", {{"type", "Recreate"}, {"rollingUpdate", nullptr}}}}}});
  for (const Words& options : {Words{}, Words{"--no-steering"}}) EXPECT_TRUE(ended(apply(options), "stale"));
  expect_the_old_pod_as_it_was();
}

TEST_F(ApplyFirst, TheRolesOfTheFirstReleaseStillApplyOtherPlans) {
  const std::string role_path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/stowage-read";
  const Json rules = rig().get(role_path).at("rules");
  Json narrowed = Json::array();
  for (Json rule : rules) {
    Words resources = rule.at("resources");
    for (const char* added : {"deployments", "services", "resourcequotas", "horizontalpodautoscalers"})
      std::erase(resources, added);
    rule["resources"] = resources;
    if (!resources.empty()) narrowed.push_back(rule);
  }
  set_served_scene({deployment_object({"web", 2})});
  rig().patch(role_path, {{"rules", narrowed}});
  lacks_rights = true;
  plan(Json::array({Json::array({move_first(pods_of("web")[0], "b")})}), {}, starting_first());
  const Applied refused = apply();
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("list deployments, list services, list resourcequotas"));

  plan(one_by_one("web"), {"a"}, starting_first());
  EXPECT_TRUE(ended(apply(), "done"));
  rig().patch(role_path, {{"rules", rules}});
}

}  // namespace
}  // namespace stowage::testing

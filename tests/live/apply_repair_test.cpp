#include <csignal>

#include "tests/live/apply_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

class ApplyRepair : public Applying {
 protected:
  /// Approves that "a" is released, each app's pods going to "b" in a wave of their own. So "c" is beyond it.
  void approve(const Words& apps, const Words& release = {"a"}) {
    Json waves;
    for (const std::string& app : apps) {
      Json wave;
      for (const Json& pod : pods_of(app)) wave.push_back(move_first(pod, "b"));
      waves.push_back(wave);
    }
    plan(waves, release, starting_first());
  }

  /// Makes a change whose new pods land on the node.
  static void landing_on(const std::string& node, const std::function<void()>& change) {
    Words others;
    for (const Json& each : rig().items("/api/v1/nodes")) {
      if (name_of(each) != node) others.push_back("/api/v1/nodes/" + name_of(each));
    }
    for (const std::string& path : others) rig().patch(path, {{"spec", {{"unschedulable", true}}}});
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    change();
    for (const std::string& path : others) rig().patch(path, {{"spec", {{"unschedulable", nullptr}}}});
  }

  static void scale_up_on_a(const std::string& app, int replicas) {
    landing_on("a", [&] {
      rig().patch(deployment_path(app), {{"spec", {{"replicas", replicas}}}});
      await_serving(app, replicas);
    });
  }

  static void add_served(const RigApp& app, const std::string& node) {
    landing_on(node, [&] { start_served({deployment_object(app)}); });
  }
};

TEST_F(ApplyRepair, EmptiesTheNodeAfterARolloutAndAScaleUp) {
  set_served_scene({deployment_object({"mail"}), deployment_object({"web"})});
  approve({"mail", "web"});
  scale_up_on_a("web", 2);
  landing_on("a", [] {
    const std::string old = name_of(pods_of("mail").at(0));
    roll_out("mail");
    EXPECT_TRUE(eventually([&] { return !rig().has(pod_path(old)); }));
  });
  ASSERT_TRUE(ended(apply(), "stale"));

  const Applied preview = apply({"--repair", "--dry-run"});
  ASSERT_TRUE(ended(preview, "dry-run"));
  EXPECT_THAT(preview.err, HasSubstr("its moves have been planned again"));
  EXPECT_THAT(preview.err, HasSubstr("at most 7 moves in all"));
  EXPECT_THAT(preview.report.at("moves"), SizeIs(3));
  EXPECT_FALSE(cordoned("a"));

  const Applied run = apply({"--repair"});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(run.report.at("released"), Json::array({"a"}));
  EXPECT_THAT(apps_on("b"), UnorderedElementsAre("ballast", "mail", "web", "web"));
  EXPECT_THAT(apps_on("c"), IsEmpty());
}

TEST_F(ApplyRepair, LeavesAPlanThatHoldsAsItIs) {
  set_served_scene({deployment_object({"mail"}), deployment_object({"web"})});
  approve({"mail", "web"});
  const Applied run = apply({"--repair", "--repair-margin", "0"});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(run.report.at("repairs"), 0);
  EXPECT_THAT(seen().arrivals, ElementsAre("mail b", "web b"));
}

TEST_F(ApplyRepair, StartsFirstWithoutSteeringToo) {
  set_served_scene({deployment_object({"web"})});
  approve({"web"});
  add_served({.name = "late", .start_seconds = 1}, "a");
  ASSERT_TRUE(ended(apply({"--repair", "--no-steering"}), "done"));
  EXPECT_THAT(apps_on("a"), IsEmpty());
}

TEST_F(ApplyRepair, KeepsToTheMargin) {
  set_served_scene({deployment_object({"web"})});
  approve({"web"});
  scale_up_on_a("web", 3);
  const Applied run = apply({"--repair", "--repair-margin", "1"});
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_EQ(text_at(run.report, "/left/0/reason"), "moves");
  EXPECT_THAT(evictions(), IsEmpty());
  EXPECT_FALSE(cordoned("a"));
  EXPECT_TRUE(ended(apply({"--repair", "--repair-margin", "200%", "--resume"}), "done"));
}

TEST_F(ApplyRepair, UsesNoNodeBeyondTheApproval) {
  set_served_scene({deployment_object({"web"})});
  approve({"web"});
  rig().create(pod_object({"hog", 1, 7000}, "b"));
  await_serving("hog", 1);
  const Applied run = apply({"--repair"});
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_EQ(text_at(run.report, "/left/0/reason"), "no-place");
  EXPECT_THAT(apps_on("c"), IsEmpty());
  EXPECT_THAT(evictions(), IsEmpty());
}

TEST_F(ApplyRepair, DoesTheSafePartAndLiftsNoHold) {
  set_served_scene({deployment_object({"web"})});
  rig().create(node_object("d"));
  add_served({"mail"}, "d");
  approve({"mail", "web"}, {"a", "d"});
  landing_on("d", [] {
    rig().create(stateful_set_object({"db"}));
    await_serving("db", 1);
  });
  const Applied preview = apply({"--repair", "--dry-run"});
  EXPECT_EQ(preview.status, 1);
  EXPECT_THAT(preview.err, HasSubstr("cannot be released at present"));

  const Applied run = apply({"--repair"});
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_EQ(run.report.at("released"), Json::array({"a"}));
  EXPECT_EQ(text_at(run.report, "/left/0/pod"), "shop/db-0");
  EXPECT_EQ(text_at(run.report, "/left/0/reason"), "sole-replica");
  EXPECT_THAT(apps_on("d"), UnorderedElementsAre("db", "mail"));
  EXPECT_TRUE(cordoned("a"));
  EXPECT_FALSE(cordoned("d"));
}

TEST_F(ApplyRepair, TakesNothingDownThatThePlanDidNotName) {
  set_served_scene({deployment_object({"web"})});
  ASSERT_EQ(stowage({"drain", take_snapshot(), "--node", "a", "--allow", "start-first,sole-replica", "-o",
                     file("plan.json")})
                .status,
            0);
  observe();
  rig().patch(deployment_path("web"),
              {{"spec", {{"strategy", {{"type", "Recreate"}, {"rollingUpdate", nullptr}}}}}});
  const Applied run = apply({"--repair", "--repair-wait", "1s"});
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_EQ(text_at(run.report, "/left/0/reason"), "outage");
  EXPECT_THAT(evictions(), IsEmpty());
}

TEST_F(ApplyRepair, WithoutItAFurtherOutageMakesAPlanStale) {
  set_served_scene({deployment_object({"web"})});
  const Json exposure = {{"outages", 0}, {"node", {{"pods", 0}}}, {"zone", {{"pods", 0}}}};
  plan(one_by_one("web"), {"a"},
       {{"settings", {{"allow", Words{"sole-replica"}}}}, {"notes", {{"exposure", exposure}}}});
  const Applied run = apply();
  ASSERT_TRUE(ended(run, "stale"));
  EXPECT_THAT(text_at(run.report, "/differences/0"), HasSubstr("would now take down shop/Deployment/web"));
}

class ApplyRepairNeeded : public ApplyRepair {
 protected:
  /// While "a" is being emptied, a pod comes that can run nowhere else.
  Applied apply_as_a_pod_comes(const Words& options) {
    set_served_scene({deployment_object({.name = "web", .ready_by_itself = false})});
    approve({"web"});
    const auto applying = start(options);
    EXPECT_TRUE(eventually([] { return std::ranges::count(apps_on("b"), "web") == 1; })) << applying->err();
    Json late = deployment_object({"late"});
    late["spec"]["template"]["spec"]["nodeSelector"] = {{"kubernetes.io/hostname", "a"}};
    rig().create(late);
    EXPECT_TRUE(eventually([] { return pods_of("late").size() == 1; }));
    await_ready_by_hand("web", 2);
    Applied run(applying->wait());
    await_serving("late", 1);
    EXPECT_THAT(run.report.at("released"), IsEmpty());
    return run;
  }

  /// While "slow" is being moved, "web" stops a pod for a rollout whose pods can run only on "a".
  Applied apply_as_a_rollout_needs_the_node(bool web_is_first, const Words& options) {
    set_served_scene(
        {deployment_object({"web", 2}), deployment_object({.name = "slow", .ready_by_itself = false})});
    Json waves = one_by_one("web");
    waves.insert(web_is_first ? waves.end() : waves.begin(),
                 Json::array({move_first(pods_of("slow").at(0), "b")}));
    plan(waves, {"a"}, starting_first());
    const auto applying = start(options);
    EXPECT_TRUE(eventually([] { return std::ranges::count(apps_on("b"), "slow") == 1; })) << applying->err();
    Json rollout;
    rollout["spec"]["strategy"]["rollingUpdate"] = {{"maxSurge", 0}, {"maxUnavailable", 1}};
    rollout["spec"]["template"]["spec"]["nodeSelector"] = {{"kubernetes.io/hostname", "a"}};
    rig().patch(deployment_path("web"), rollout);
    const auto is_turned_away = [](const Json& pod) {
      return text_at(pod, "/status/conditions/0/reason") == "Unschedulable";
    };
    EXPECT_TRUE(eventually([&] { return std::ranges::any_of(pods_of("web"), is_turned_away); }));
    await_ready_by_hand("slow", 2);
    Applied run(applying->wait());
    await_serving("web", 2);
    return run;
  }
};

TEST_F(ApplyRepairNeeded, LeavesTheNodeToThePod) {
  const Applied run = apply_as_a_pod_comes({"--repair"});
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_EQ(text_at(run.report, "/left/0/reason"), "pending");
}

TEST_F(ApplyRepairNeeded, APlainApplyStopsForIt) { EXPECT_TRUE(ended(apply_as_a_pod_comes({}), "stopped")); }

TEST_F(ApplyRepairNeeded, ARolloutGetsTheNodeAfterItsOwnMoves) {
  const Applied run = apply_as_a_rollout_needs_the_node(true, {"--repair"});
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_EQ(text_at(run.report, "/left/0/reason"), "pending");
}

TEST_F(ApplyRepairNeeded, ARolloutGetsTheNodeBeforeThem) {
  const Applied run = apply_as_a_rollout_needs_the_node(false, {});
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("fits on no node that is kept"));
}

TEST_F(ApplyRepair, WaitsForAJobWithTheNodeClosedButNotForEver) {
  set_served_scene({deployment_object({"web"})});
  approve({"web"});
  landing_on("a", [] {
    rig().create(job_object({"report"}));
    await_serving("report", 1);
  });
  const Applied impatient = apply({"--repair", "--repair-wait", "1s"});
  ASSERT_TRUE(ended(impatient, "partial"));
  EXPECT_EQ(text_at(impatient.report, "/left/0/reason"), "job");
  EXPECT_FALSE(cordoned("a"));

  const auto applying = start({"--repair"});
  await_line(*applying, "Waiting to empty a: job");
  EXPECT_TRUE(cordoned("a"));
  rig().patch(pod_path(name_of(pods_of("report").at(0))) + "/status", {{"status", {{"phase", "Succeeded"}}}});
  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  EXPECT_THAT(evictions(), SizeIs(1));
}

TEST_F(ApplyRepair, GoesOnWithoutAWorkloadThatIsNeverReady) {
  set_served_scene({deployment_object({.name = "broken", .ready_by_itself = false})});
  rig().create(node_object("d"));
  add_served({"web"}, "d");
  approve({"broken", "web"}, {"a", "d"});
  const Applied run = apply({"--repair", "--pod-timeout", "5s"});
  ASSERT_TRUE(ended(run, "partial"));
  EXPECT_EQ(run.report.at("released"), Json::array({"d"}));
  EXPECT_EQ(text_at(run.report, "/left/0/reason"), "failed");
  EXPECT_THAT(text_at(run.report, "/left/0/detail"), HasSubstr("is not Ready"));
  EXPECT_THAT(apps_on("a"), ElementsAre("broken"));
  EXPECT_FALSE(cordoned("a"));
}

TEST_F(ApplyRepair, PlansAgainBetweenWaves) {
  set_served_scene(
      {deployment_object({.name = "mail", .ready_by_itself = false}), deployment_object({"web"})});
  rig().create(node_object("d"));
  plan(Json::array({Json::array({move_first(pods_of("mail")[0], "b")}),
                    Json::array({move_first(pods_of("web")[0], "b")})}),
       {"a"}, {{"settings", starting_first().at("settings")}, {"kept", Words{"b", "d"}}});
  const auto applying = start({"--repair"});
  ASSERT_TRUE(eventually([] { return apps_on("b").size() == 2; }));
  rig().create(pod_object({"hog", 1, 6000}, "b"));
  await_ready_by_hand("mail", 2);
  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(run.report.at("repairs"), 1);
  EXPECT_THAT(apps_on("d"), ElementsAre("web"));
}

class ApplyRepairKilled : public ApplyRepair {
 protected:
  /// In the middle of a move that the approved plan does not have.
  void kill_a_repaired_apply() {
    set_served_scene({deployment_object({"web"})});
    approve({"web"});
    add_served({.name = "late", .ready_by_itself = false}, "a");
    const auto applying = start({"--repair", "--repair-margin", "1"});
    ASSERT_TRUE(eventually([] { return std::ranges::count(apps_on("b"), "late") == 1; })) << applying->err();
    applying->send(SIGKILL);
    applying->wait();
    lapse_lease();
  }
};

TEST_F(ApplyRepairKilled, ResumeFinishesTheRepairedWave) {
  kill_a_repaired_apply();
  const auto applying = start({"--resume"});
  await_line(*applying, "Wave 1");
  EXPECT_THAT(applying->err(), HasSubstr("at most 2 moves in all"));
  await_ready_by_hand("late", 2);
  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(run.report.at("released"), Json::array({"a"}));
  EXPECT_THAT(seen().arrivals, UnorderedElementsAre("late a", "late b", "web b"));
}

TEST_F(ApplyRepairKilled, AbortUndoesIt) {
  kill_a_repaired_apply();
  EXPECT_EQ(abort_apply().status, 0);
  await_serving("late", 1);
  await_serving("web", 1);
  EXPECT_EQ(text_at(pods_of("late").at(0), "/spec/nodeName"), "a");
  EXPECT_FALSE(cordoned("a"));
}

}  // namespace
}  // namespace stowage::testing

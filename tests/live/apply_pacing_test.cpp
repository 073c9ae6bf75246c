#include "tests/live/apply_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;

class ApplyPaced : public Applying {
 protected:
  /// One wave, of a pod of each of three workloads.
  void plan_one_wave() {
    set_scene({deployment_object({"api", 2}), deployment_object({"mail", 2}), deployment_object({"web", 2})});
    Json wave;
    for (const char* app : {"api", "mail", "web"}) wave.push_back(move(pods_of(app)[0], "b"));
    plan(Json::array({wave}));
  }

  static std::string canary() {
    for (const Json& pod : pods_of("api")) {
      if (text_at(pod, "/spec/nodeName") == "b") return name_of(pod);
    }
    return "";
  }
};

TEST_F(ApplyPaced, GoesOnAfterACanaryThatStaysReady) {
  plan_one_wave();
  const Applied run = apply({"--canary", "1", "--pause", "1s"});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(run.err,
              HasSubstr("Wave 1 of 1: 1 pod\nWatching 1 pod of the canary for 1 s\nWave 1 of 1: 2 pods\n"));
  EXPECT_THAT(seen().arrivals, SizeIs(3));
}

TEST_F(ApplyPaced, StopsWhenTheCanaryCeasesToBeReady) {
  plan_one_wave();
  const auto applying = start({"--canary", "1", "--pause", "2m"});
  await_line(*applying, "Watching");
  set_ready(canary(), false);
  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"),
              HasSubstr("the canary shop/" + canary() + " ceased to be Ready"));
  EXPECT_THAT(seen().departures, ElementsAre("api a"));

  set_ready(canary(), true);
  ASSERT_TRUE(ended(apply({"--resume"}), "done"));
  EXPECT_THAT(seen().departures, SizeIs(3));
}

TEST_F(ApplyPaced, ACanaryTakesAlongTheMoveThatFreesItsHostPort) {
  for (const auto& [app, node] : {std::pair("left", "a"), std::pair("right", "b")}) {
    Json workload = deployment_object({app});
    workload["spec"]["template"]["spec"]["containers"][0]["ports"][0] = {{"containerPort", 80},
                                                                         {"hostPort", 80}};
    rig().create(node_object(node));
    rig().create(workload);
    await_serving(app, 1);
  }
  plan(Json::array({Json::array({move(pods_of("left")[0], "b"), move(pods_of("right")[0], "a")})}), {},
       {{"settings", {{"allow", Words{"sole-replica"}}}}});
  const Applied run = apply({"--canary", "1"});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(run.err, HasSubstr("Wave 1 of 1: 2 pods"));
}

TEST_F(ApplyPaced, PausesBetweenWavesAndNotAfterTheLast) {
  set_scene({deployment_object({"web", 2})});
  plan(one_by_one("web"), {"a"});
  const Applied run = apply({"--pause", "1s"});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(run.err, ::testing::EndsWith("Wave 1 of 2: 1 pod\nPausing for 1 s\nWave 2 of 2: 1 pod\n"));
}

TEST_F(ApplyPaced, StopsCleanlyAtTheDeadlineAndCanBeResumed) {
  set_scene({deployment_object({"web", 2})});
  rig().create(node_object("idle"));
  plan(one_by_one("web"), {"a", "idle"});
  const Finished run = stowage({"apply", file("plan.json"), "--yes", "--pause", "2h", "--deadline", "1h",
                                "--kubeconfig", rig().kubeconfig_of("stowage-apply")});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("Stopped: the deadline"));
  EXPECT_THAT(run.out, HasSubstr("You can now switch off 1 cordoned node: idle."));
  EXPECT_THAT(run.out, Not(HasSubstr("carried out")));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b"));
  EXPECT_FALSE(cordoned("a"));
  for (const char* path : admission_paths) EXPECT_FALSE(rig().has(path)) << path;

  const Applied resumed = apply({"--resume"});
  ASSERT_TRUE(ended(resumed, "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b", "web b"));
  EXPECT_EQ(resumed.report.at("released"), Json::array({"a", "idle"}));
}

TEST_F(ApplyPaced, NamesWhatIsWrongWithAnOption) {
  plan(Json::array());
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"--deadline", "2020-01-01T00:00:00Z"}, "has passed"},
      {{"--deadline", "25:00"}, "is not a time such as"},
      {{"--deadline", "soon"}, "--deadline"},
      {{"--canary", "0"}, "--canary"},
      {{"--repair-margin", "5"}, "needs --repair"},
      {{"--repair", "--repair-margin", "many"}, "is not a number of moves"}};
  for (const auto& [options, complaint] : cases) {
    const Applied run = apply(options);
    EXPECT_EQ(run.status, 2) << complaint;
    EXPECT_THAT(run.err, HasSubstr(complaint));
  }
  rig().create(node_object("a"));
  for (const char* time : {"5:30", "23:59", "90m"})
    EXPECT_TRUE(ended(apply({"--dry-run", "--deadline", time}), "dry-run"));
}

}  // namespace
}  // namespace stowage::testing

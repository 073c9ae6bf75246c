#include <csignal>

#include "tests/live/apply_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

class ApplyCrash : public Applying {
 protected:
  /// Starts the first of two waves, and returns while its StatefulSet's pod is stopping and not yet replaced.
  std::unique_ptr<Process> start_wave(const Words& options = {}) {
    set_scene({deployment_object({"web", 2}),
               stateful_set_object({.name = "db", .replicas = 2, .stop_seconds = 3})});
    Json waves = one_by_one("web");
    for (const int wave : {0, 1}) waves[wave].push_back(move(pods_of("db")[wave], "b"));
    rig().create(node_object("theirs"));
    rig().patch("/api/v1/nodes/theirs", {{"spec", {{"unschedulable", true}}}});
    plan(waves, {"a", "theirs"});
    auto applying = start(options);
    await_eviction(*applying);
    EXPECT_TRUE(eventually([] { return evictions().size() >= 2; }));
    return applying;
  }

  static void kill(Process& applying) {
    applying.send(SIGKILL);
    EXPECT_EQ(applying.wait().status, -SIGKILL);
  }

  static void await_gated_replacement() {
    EXPECT_TRUE(eventually([] { return !gates_of(pods_of("db").at(0)).empty(); }));
  }

  void expect_all_as_planned() {
    EXPECT_THAT(seen().departures, UnorderedElementsAre("web a", "web a", "db a", "db a"));
    EXPECT_THAT(seen().arrivals, UnorderedElementsAre("web b", "web b", "db b", "db b"));
    EXPECT_TRUE(cordoned("a"));
  }
};

class ApplyCrashBy : public ApplyCrash, public ::testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Each, ApplyCrashBy, ::testing::Values("policy", "webhook"),
                         [](const auto& each) { return each.param; });

TEST_F(ApplyCrash, ResumeSteersThePodThatWaitedAtTheGate) {
  kill(*start_wave());
  await_gated_replacement();
  ASSERT_TRUE(ended(apply({"--resume"}), "done"));
  expect_all_as_planned();
}

TEST_F(ApplyCrash, ResumeAcceptsAPodThatPassedADeadWebhook) {
  kill(*start_wave({"--steering", "webhook"}));
  const Applied run = apply({"--resume", "--steering", "webhook"});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(seen().departures, UnorderedElementsAre("web a", "web a", "db a", "db a"));
  EXPECT_EQ(seen().last_node.at("db-0"), "c");
  EXPECT_EQ(seen().last_node.at("db-1"), "b");
  EXPECT_EQ(text_at(run.report, "/moves/1/landed"), "c");
}

TEST_F(ApplyCrash, AbortRemovesOurGatesAndCordonsAndOnlyOurs) {
  kill(*start_wave());
  await_gated_replacement();
  ASSERT_TRUE(cordoned("a"));
  Json theirs = pod_object({"queued"});
  theirs["spec"]["schedulingGates"] = {{{"name", "example.com/quota"}}, {{"name", "stowage/steering"}}};
  rig().create(theirs);

  const Finished run = abort_apply();
  ASSERT_EQ(run.status, 0) << run.err;
  await_serving("db", 2);
  EXPECT_THAT(gates_of(rig().get(pod_path("queued"))), ElementsAre("example.com/quota"));
  EXPECT_FALSE(cordoned("a"));
  EXPECT_TRUE(cordoned("theirs"));
  EXPECT_FALSE(rig().has(lease_path));
  EXPECT_THAT(seen().departures, SizeIs(2));
}

TEST_P(ApplyCrashBy, CtrlCLeavesNoGateAndCanBeResumed) {
  const auto applying = start_wave({"--steering", GetParam()});
  applying->send(SIGINT);
  ASSERT_TRUE(ended(Applied(applying->wait()), "interrupted"));
  for (const char* path : admission_paths) EXPECT_FALSE(rig().has(path)) << path;
  await_serving("db", 2);
  await_serving("web", 2);
  EXPECT_THAT(seen().departures, SizeIs(2));

  ASSERT_TRUE(ended(apply({"--resume", "--steering", GetParam()}), "done"));
  EXPECT_THAT(seen().departures, UnorderedElementsAre("web a", "web a", "db a", "db a"));
  EXPECT_EQ(seen().last_node.at("db-1"), "b");
}

TEST_P(ApplyCrashBy, OutlastsARestartOfTheApiServer) {
  restarts_api = true;
  const auto applying = start_wave({"--steering", GetParam()});
  rig().stop_api();
  rig().start_api();
  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  expect_all_as_planned();
}

TEST_F(ApplyCrash, AfterTooLongAnOutageTidiesUpWhenTheServerIsBack) {
  restarts_api = true;
  const auto applying = start_wave({"--api-timeout", "1s"});
  rig().stop_api();
  std::this_thread::sleep_for(std::chrono::seconds(3));
  rig().start_api();
  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "stopped"));
  ASSERT_EQ(run.report.at("left_behind"), false) << run.err << run.out;
  await_serving("db", 2);
  EXPECT_THAT(seen().departures, SizeIs(2));
}

}  // namespace
}  // namespace stowage::testing

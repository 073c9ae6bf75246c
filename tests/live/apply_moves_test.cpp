#include "tests/live/apply_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

using ApplyMoves = Applying;

class ApplyMovesBy : public Applying, public ::testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Each, ApplyMovesBy, ::testing::Values("policy", "webhook"),
                         [](const auto& each) { return each.param; });

TEST_P(ApplyMovesBy, LandsEachPodAndCordonsTheReleasedNode) {
  set_scene(
      {deployment_object({"web", 2}), stateful_set_object({.name = "db", .replicas = 2, .stop_seconds = 1})});
  Json waves = one_by_one("web");
  for (const int wave : {0, 1}) waves[wave].push_back(move(pods_of("db")[wave], "b"));
  plan(waves, {"a"});

  const Applied run = apply({"--steering", GetParam()});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(run.err, AllOf(HasSubstr("Wave 1 of 2"), HasSubstr("Wave 2 of 2")));
  EXPECT_THAT(seen().arrivals, UnorderedElementsAre("web b", "web b", "db b", "db b"));
  EXPECT_EQ(run.report.at("released"), Json::array({"a"}));
  EXPECT_TRUE(cordoned("a"));
  EXPECT_FALSE(cordoned("b") || cordoned("c") || rig().has(lease_path));
}

TEST_P(ApplyMovesBy, SwapsSlowPodsOfFullNodesThroughAThird) {
  for (const char* name : {"a", "b"}) rig().create(node_object(name, 2));
  rig().create(deployment_object(
      {.name = "web", .replicas = 2, .millicores = 2000, .stop_seconds = 2, .one_a_node = true}));
  await_serving("web", 2);
  rig().create(node_object("via", 2));
  rig().create(node_object("c", 64));
  const std::vector<Json> pods = pods_of("web");
  const std::string first = text_at(pods[0], "/spec/nodeName");
  const std::string second = text_at(pods[1], "/spec/nodeName");
  Json back = move(pods[0], second);
  back["from"] = "via";
  plan({Json::array({move(pods[0], "via")}), Json::array({move(pods[1], first)}), Json::array({back})},
       {"via"});

  ASSERT_TRUE(ended(apply({"--steering", GetParam()}), "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web via", "web " + first, "web " + second));
  EXPECT_TRUE(cordoned("via"));
}

TEST_P(ApplyMovesBy, LetsAScaleUpThrough) {
  set_scene({deployment_object({.name = "web", .replicas = 3, .start_seconds = 1})});
  plan(one_by_one("web"));
  const auto applying = start({"--steering", GetParam()});
  await_eviction(*applying);
  rig().patch("/apis/apps/v1/namespaces/shop/deployments/web", {{"spec", {{"replicas", 6}}}});

  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  await_serving("web", 6);
  EXPECT_THAT(seen().departures, ElementsAre("web a", "web a", "web a"));
  EXPECT_THAT(seen().arrivals, AllOf(SizeIs(6), Contains("web b").Times(::testing::Ge(3))));
}

TEST_F(ApplyMoves, ADryRunChangesNothing) {
  set_scene({deployment_object({"web", 2})});
  plan(one_by_one("web"), {"a"});
  ASSERT_TRUE(ended(apply({"--dry-run"}), "dry-run"));
  for (const Json& event : rig().audit()) {
    if (text_at(event, "/objectRef/resource") == "selfsubjectaccessreviews") continue;
    EXPECT_THAT(text_at(event, "/verb"), ::testing::AnyOf("get", "list", "watch")) << event.at("requestURI");
  }
}

TEST_F(ApplyMoves, ADryRunNeedsOnlyTheRightToRead) {
  set_scene({deployment_object({"web", 2})});
  plan(one_by_one("web"), {"a"});
  EXPECT_TRUE(
      ended(apply({"--dry-run", "--no-steering", "--kubeconfig", rig().kubeconfig_of("stowage-snapshot")}),
            "dry-run"));
}

TEST_F(ApplyMoves, NeedsToWatchNothingButPods) {
  const std::string role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/stowage-apply";
  const Json rules = rig().get(role).at("rules");
  Json fewer;
  for (const Json& rule : rules) {
    if (rule.at("verbs") != Json::array({"watch"})) fewer.push_back(rule);
  }
  ASSERT_LT(fewer.size(), rules.size());
  set_scene({deployment_object({"web", 2})});
  plan(one_by_one("web"), {"a"});
  rig().patch(role, {{"rules", fewer}});
  const Applied run = apply();
  rig().patch(role, {{"rules", rules}});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b", "web b"));
}

TEST_F(ApplyMoves, DoesNothingUnasked) {
  set_scene({deployment_object({"web", 2})});
  plan(one_by_one("web"), {"a"});
  const Finished run =
      stowage({"apply", file("plan.json"), "--kubeconfig", rig().kubeconfig_of("stowage-apply")});
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("--yes"));
  EXPECT_THAT(seen().departures, IsEmpty());
  EXPECT_FALSE(cordoned("a"));
}

TEST_F(ApplyMoves, WithoutSteeringEmptiesTheNodeAndReportsWherePodsWent) {
  set_scene({deployment_object({"web", 2})});
  plan(one_by_one("web"), {"a"});
  const Applied run = apply({"--no-steering"});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web c", "web " + text_at(run.report, "/moves/1/landed")));
  EXPECT_EQ(text_at(run.report, "/moves/0/landed"), "c");
  EXPECT_THAT(seen().departures, ElementsAre("web a", "web a"));
  EXPECT_TRUE(cordoned("a"));
  for (const Json& event : rig().audit()) {
    if (text_at(event, "/objectRef/apiGroup") != "admissionregistration.k8s.io") continue;
    EXPECT_NE(event.at("verb"), "patch");
  }
}

TEST_F(ApplyMoves, GivesAPendingPodTheRoomThatWasFreedForIt) {
  rig().create(node_object("a", 4));
  rig().create(deployment_object({.name = "web", .replicas = 2, .stop_seconds = 1}));
  await_serving("web", 2);
  rig().create(node_object("b", 3));
  // The older of two Pending pods would take the room, were it not promised.
  for (const char* app : {"rival", "large"}) {
    rig().create(deployment_object({app, 1, 3500}));
    ASSERT_TRUE(eventually([&] { return !pods_of(app).empty(); }));
  }
  Json waves = one_by_one("web");
  waves.push_back(Json::array({move(pods_of("large")[0], "a")}));
  plan(waves);

  ASSERT_TRUE(ended(apply(), "done"));
  EXPECT_THAT(seen().arrivals, UnorderedElementsAre("web b", "web b", "large a"));
}

TEST_F(ApplyMoves, ClearsOnlyTheListedStuckPodsAndOnlyWhenForced) {
  rig().create(node_object("a"));
  for (const char* name : {"silent", "held", "unlisted"}) {
    Json pod = pod_object({.name = name, .stop_seconds = 3600}, "a");
    pod["spec"]["terminationGracePeriodSeconds"] = 1;
    if (name_of(pod) == "held") pod["metadata"]["finalizers"] = {"example.com/keep"};
    rig().create(pod);
    await_serving(name, 1);
    rig().request("DELETE", pod_path(name));
  }
  // A snapshot's time is the latest that the cluster records.
  std::this_thread::sleep_for(std::chrono::seconds(3));
  rig().create(node_object("b"));
  plan(Json::array(), {},
       {{"cleanup", Words{"shop/held", "shop/silent"}},
        {"settings", {{"allow", Words{"cleanup"}}, {"limits", {{"stuck_after_seconds", 0}}}}}});

  const Applied unforced = apply();
  EXPECT_THAT(unforced.err + unforced.out, HasSubstr("--force-cleanup"));
  EXPECT_THAT(rig().items(shop_pods), SizeIs(3));

  rig().deploy("rbac-force-cleanup.yaml");
  const Applied run = apply({"--force-cleanup"});
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(run.report.at("cleared").get<Words>(), UnorderedElementsAre("shop/held", "shop/silent"));
  EXPECT_THAT(rig().items(shop_pods), SizeIs(1));
  EXPECT_TRUE(rig().has(pod_path("unlisted")));
}

TEST_P(ApplyMovesBy, CreatesTheWorkOfAPlacePlan) {
  set_scene({});
  rig().deploy("rbac-create-work.yaml");
  const Json jobs = {{"apiVersion", "v1"},
                     {"kind", "List"},
                     {"items", {deployment_object({"api", 6}), stateful_set_object({"db", 3})}}};
  const Finished placed = stowage(
      {"place", take_snapshot(), "--jobs", scratch.write("jobs.json", jobs.dump()), "-o", file("plan.json")});
  ASSERT_EQ(placed.status, 0) << placed.err;
  observe();

  ASSERT_TRUE(ended(apply({"--steering", GetParam()}), "done"));
  EXPECT_THAT(seen().arrivals, UnorderedElementsAre("api a", "api a", "api b", "api b", "api c", "api c",
                                                    "db a", "db b", "db c"));
  EXPECT_THAT(pods_of("api"), Each(::testing::Truly(is_serving)));
}

}  // namespace
}  // namespace stowage::testing

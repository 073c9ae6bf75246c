// Applies on a cluster that is slow, or that changes meanwhile.

#include <fmt/format.h>

#include "tests/live/apply_fixture.hpp"
#include "tests/live/rig/neighbours.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class ApplySlow : public Applying {
 protected:
  static void drop_budgets() { rig().remove(shop_budgets); }
  static Json allowing_sole_replicas() { return {{"settings", {{"allow", Words{"sole-replica"}}}}}; }

  /// A workload of OpenKruise's, with pods on "a". Nothing runs its controller.
  static void add_kruise_set() {
    rig().create(Json::parse(R"({
      "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
      "metadata": {"name": "statefulsets.apps.kruise.io"},
      "spec": {"group": "apps.kruise.io", "scope": "Namespaced", "names": {"kind": "StatefulSet", "plural": "statefulsets"},
        "versions": [{"name": "v1beta1", "served": true, "storage": true,
          "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}})"));
    Json set = stateful_set_object({"db", 2});
    set["apiVersion"] = "apps.kruise.io/v1beta1";
    ASSERT_TRUE(eventually([&] { return rig().request("POST", collection_of(set), set).status == 201; }));
    for (const char* name : {"db-0", "db-1"}) {
      Json pod = pod_object({"db"}, "a");
      pod["metadata"]["name"] = name;
      pod["metadata"]["ownerReferences"][0] = {{"apiVersion", set["apiVersion"]},
                                               {"kind", "StatefulSet"},
                                               {"name", "db"},
                                               {"uid", text_at(rig().get(kruise_set), "/metadata/uid")},
                                               {"controller", true}};
      rig().create(pod);
    }
    await_serving("db", 2);
  }

  static constexpr const char* kruise_set = "/apis/apps.kruise.io/v1beta1/namespaces/shop/statefulsets/db";
};

TEST_F(ApplySlow, LandsEveryPodWhenEachEvictionIsSlow) {
  std::vector<Json> workloads(12);
  for (std::size_t i = 0; i < workloads.size(); ++i)
    workloads[i] = deployment_object(
        {.name = fmt::format("app{}", i), .replicas = 2, .millicores = 200, .start_seconds = 6});
  set_scene(workloads);
  Json waves = {Json::array(), Json::array()};
  for (const Json& workload : workloads) {
    for (const int wave : {0, 1}) waves[wave].push_back(move(pods_of(name_of(workload))[wave], "b"));
  }
  // The observer holds each workload to the budget that it saw, which the cluster then lacks.
  plan(waves, {"a"}, allowing_sole_replicas());
  drop_budgets();
  const EvictionWebhook slow(rig(), 0.8);

  const Applied run = apply();
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(seen().arrivals, AllOf(SizeIs(24), Each(::testing::EndsWith(" b"))));
  for (const Json& each : run.report.at("moves")) EXPECT_EQ(each.at("landed"), "b") << each;
  EXPECT_THAT(run.report.at("differences"), IsEmpty());
}

TEST_F(ApplySlow, NeedsNothingFromAWatchThatLags) {
  set_scene({deployment_object({.name = "web", .replicas = 2, .start_seconds = 1}),
             stateful_set_object({.name = "db", .replicas = 2, .stop_seconds = 1})});
  Json waves = one_by_one("web");
  for (const int wave : {0, 1}) waves[wave].push_back(move(pods_of("db")[wave], "b"));
  plan(waves, {"a"});
  drop_budgets();
  const FaultyProxy lagging(rig(), {"--calm", "--lag", "3600"});

  ASSERT_TRUE(ended(apply({"--kubeconfig", lagging.reroute(rig().kubeconfig_of("stowage-apply"))}), "done"));
  EXPECT_THAT(seen().arrivals, ::testing::UnorderedElementsAre("web b", "web b", "db b", "db b"));
}

TEST_F(ApplySlow, SeesBeforeAWaveWhatNoWatchHasTold) {
  set_scene({deployment_object({.name = "web", .replicas = 2, .start_seconds = 6})});
  rig().create(node_object("d", 8));
  const std::vector<Json> pods = pods_of("web");
  plan({Json::array({move(pods[0], "b")}), Json::array({move(pods[1], "d")})});
  const FaultyProxy lagging(rig(), {"--calm", "--lag", "3600"});
  const auto applying = start({"--kubeconfig", lagging.reroute(rig().kubeconfig_of("stowage-apply"))});
  await_eviction(*applying);
  rig().patch("/api/v1/nodes/d", {{"spec", {{"unschedulable", true}}}});

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("the rest of the plan no longer holds"));
  EXPECT_THAT(seen().departures, ElementsAre("web a"));
}

TEST_F(ApplySlow, KeepsTheLastReadyPodWhenItsSiblingFailsDuringTheWave) {
  set_scene({deployment_object({"web", 2})});
  const std::vector<Json> pods = pods_of("web");
  plan(Json::array({Json::array({move(pods[0], "b")})}), {}, allowing_sole_replicas());
  drop_budgets();
  const EvictionWebhook webhook(rig());
  webhook.refuse(429, "not yet");
  const auto applying = start({"--budget-timeout", "8s"});
  await_line(*applying, "not yet");
  set_ready(name_of(pods[1]), false);
  // An eviction that was already on its way is refused too.
  std::this_thread::sleep_for(std::chrono::seconds(2));
  webhook.allow();

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"),
              HasSubstr("shop/Deployment/web has 1 Ready pod and must keep 1"));
  EXPECT_THAT(seen().departures, IsEmpty());
}

TEST_F(ApplySlow, WaitsBetweenWavesForAWorkloadToRecover) {
  set_scene({deployment_object({.name = "first", .replicas = 2, .start_seconds = 3}),
             deployment_object({"web", 3})});
  const std::vector<Json> pods = pods_of("web");
  plan({Json::array({move(pods_of("first")[0], "b")}), Json::array({move(pods[0], "b")})});
  drop_budgets();
  const auto applying = start();
  await_eviction(*applying);
  set_ready(name_of(pods[2]), false);
  await_line(*applying, "Waiting for shop/Deployment/web to have its Ready pods back");
  EXPECT_THAT(seen().departures, ElementsAre("first a"));
  set_ready(name_of(pods[2]), true);

  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("first b", "web b"));
}

TEST_F(ApplySlow, DoesNotSucceedWhileAReplacementHasCeasedToServe) {
  set_scene({deployment_object({"web", 1}),
             deployment_object({.name = "slow", .replicas = 2, .start_seconds = 4})});
  drop_budgets();
  plan({Json::array({move(pods_of("web")[0], "b")}), Json::array({move(pods_of("slow")[0], "b")})}, {},
       allowing_sole_replicas());
  const auto applying = start({"--pod-timeout", "15s"});
  ASSERT_TRUE(eventually([] { return evictions().size() == 2; }));
  set_ready(name_of(pods_of("web").at(0)), false);

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"),
              AllOf(HasSubstr("shop/Deployment/web"), HasSubstr("is no longer Ready")));
}

TEST_F(ApplySlow, CountsAReplacementOnlyAfterItsMinReadySeconds) {
  Json web = deployment_object({"web", 2});
  web["spec"]["minReadySeconds"] = 8;
  set_scene({web});
  drop_budgets();
  plan(one_by_one("web"));
  const auto applying = start({"--pod-timeout", "1s"});
  const auto moved = [] {
    const std::vector<Json> pods = pods_of("web");
    const auto found = std::ranges::find_if(
        pods, [](const Json& pod) { return is_serving(pod) && text_at(pod, "/spec/nodeName") == "b"; });
    return found == pods.end() ? "" : name_of(*found);
  };
  ASSERT_TRUE(eventually([&] { return !moved().empty() || applying->ended(); }));
  std::this_thread::sleep_for(std::chrono::seconds(4));
  set_ready(moved(), false);

  ASSERT_TRUE(ended(Applied(applying->wait()), "stopped"));
  EXPECT_THAT(seen().departures, SizeIs(1));
}

TEST_F(ApplySlow, WaitsOutABudgetThatAnswers403) {
  set_scene({deployment_object({"web", 2})});
  plan(one_by_one("web"));
  const EvictionWebhook kruise(rig());
  kruise.refuse(403, "pub unavailable allowed is negative");
  const auto applying = start();
  await_line(*applying, "pub unavailable allowed is negative");
  kruise.allow();

  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b", "web b"));
}

TEST_F(ApplySlow, AsksOnlyOnceWhenTheRefusalStartsAMigration) {
  set_scene({deployment_object({"web", 2})});
  const Json old = pods_of("web")[0];
  plan(Json::array({Json::array({move(old, "b")})}));
  const EvictionWebhook kubevirt(rig());
  kubevirt.refuse(429, "Eviction triggered evacuation of VMI \"shop/web\"");
  const auto applying = start();
  ASSERT_TRUE(eventually([&] { return !kubevirt.calls().empty(); }));
  // As in a migration, the new pod comes while the old one still runs.
  rig().patch("/apis/apps/v1/namespaces/shop/deployments/web", {{"spec", {{"replicas", 3}}}});
  await_serving("web", 3);
  rig().remove(pod_path(name_of(old)));

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(text_at(run.report, "/moves/0/landed"), "b");
  EXPECT_THAT(kubevirt.calls(), SizeIs(1));
}

TEST_F(ApplySlow, TakesAScaleDownOnlyFromTheControllerUnderItsOwnVersion) {
  set_scene({});
  ASSERT_NO_FATAL_FAILURE(add_kruise_set());
  plan(Json::array({Json::array({move(pods_of("db")[1], "b")})}));
  const auto applying = start();
  // apps/v1 has no such StatefulSet, which must not pass for a scale-down.
  await_line(*applying, "Waiting for the replacement of shop/db-1");
  rig().patch(kruise_set, {{"spec", {{"replicas", 1}}}});

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(run.report.at("differences").dump(),
              HasSubstr("shop/StatefulSet/db has been scaled down to 1 pod"));
}

TEST_F(ApplySlow, DoesNotSucceedWhenAPodIsNotReplaced) {
  set_scene({deployment_object({"web", 2})});
  plan(Json::array({Json::array({move(pods_of("web")[0], "b")})}));
  // Its template now names an account that does not exist, so its ReplicaSet can make no pod.
  rig().patch("/apis/apps/v1/namespaces/shop/deployments/web", {{"spec", {{"paused", true}}}});
  rig().patch("/apis/apps/v1/namespaces/shop/replicasets/" +
                  text_at(pods_of("web")[0], "/metadata/ownerReferences/0/name"),
              {{"spec", {{"template", {{"spec", {{"serviceAccountName", "nobody"}}}}}}}});

  const Applied run = apply({"--pod-timeout", "1s"});
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("no replacement of shop/web-"));
}

}  // namespace
}  // namespace stowage::testing

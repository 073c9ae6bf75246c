#include "tests/live/apply_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

class ApplyStops : public Applying {
 protected:
  /// Plans to move two pods of three. The third is not Ready, which spends their budget.
  void plan_under_a_spent_budget() {
    set_scene({deployment_object({"web", 3})});
    Json waves = one_by_one("web");
    waves.erase(2);
    ailing_ = name_of(pods_of("web")[2]);
    set_ailing_pod_ready(false);
    EXPECT_TRUE(eventually([] { return rig().items(shop_budgets)[0]["status"]["disruptionsAllowed"] == 0; }));
    plan(waves);
  }

  void set_ailing_pod_ready(bool ready) const { set_ready(ailing_, ready); }

 private:
  std::string ailing_;
};

TEST_F(ApplyStops, RefusesAStalePlanWithItsDifferences) {
  set_scene({deployment_object({"web", 2})});
  const std::string gone = name_of(pods_of("web")[1]);
  const Json waves = one_by_one("web");
  rig().remove(pod_path(gone));
  await_serving("web", 2);
  plan(waves, {"a"});

  const Applied run = apply();
  ASSERT_TRUE(ended(run, "stale"));
  EXPECT_THAT(run.report.at("differences").dump(), HasSubstr(gone));
  EXPECT_THAT(seen().departures, IsEmpty());
  EXPECT_FALSE(cordoned("a"));
}

TEST_F(ApplyStops, RefusesToEvictAPodThatItsStatefulSetWouldNotStartAgain) {
  Json db = stateful_set_object({"db", 3});
  db["spec"]["podManagementPolicy"] = "OrderedReady";
  set_scene({db});
  rig().remove(std::string(shop_budgets) + "/db");
  set_ready("db-0", false);
  plan(Json::array({Json::array({move(pods_of("db")[1], "b")})}));

  const Applied run = apply();
  ASSERT_TRUE(ended(run, "stale"));
  EXPECT_THAT(run.report.at("differences").dump(), HasSubstr("shop/db-0 is not Ready"));
  EXPECT_THAT(seen().departures, IsEmpty());
}

TEST_F(ApplyStops, EndsAMoveWhoseControllerIsScaledDown) {
  set_scene({stateful_set_object({.name = "db", .replicas = 3, .stop_seconds = 3})});
  plan(Json::array({Json::array({move(pods_of("db")[2], "b")})}));
  const auto applying = start();
  await_eviction(*applying);
  rig().patch("/apis/apps/v1/namespaces/shop/statefulsets/db", {{"spec", {{"replicas", 2}}}});

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_EQ(run.report.at("moves")[0]["evicted"], true);
  EXPECT_EQ(run.report.at("moves")[0]["landed"], nullptr);
}

TEST_F(ApplyStops, RefusesToEvictANamesake) {
  set_scene({stateful_set_object({"db", 2})});
  const Json waves = one_by_one("db");
  for (const char* name : {"b", "c"})
    rig().patch(std::string("/api/v1/nodes/") + name, {{"spec", {{"unschedulable", true}}}});
  rig().remove(pod_path("db-1"));
  await_serving("db", 2);
  rig().patch("/api/v1/nodes/b", {{"spec", {{"unschedulable", false}}}});
  plan(waves);

  const Applied run = apply();
  ASSERT_TRUE(ended(run, "stale"));
  EXPECT_THAT(run.report.at("differences").dump(), HasSubstr("db-1"));
  EXPECT_THAT(seen().departures, IsEmpty());
}

TEST_F(ApplyStops, WhenATargetFillsUp) {
  set_scene({deployment_object({.name = "web", .replicas = 4, .start_seconds = 2})});
  rig().create(node_object("d", 4));
  Json waves = one_by_one("web", "d");
  waves[0][0]["to"] = "b";
  plan(waves, {"a"});
  const auto applying = start();
  await_eviction(*applying);
  rig().create(pod_object({"intruder", 1, 4000}, "d"));

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("no longer holds"));
  EXPECT_THAT(run.report.at("released"), IsEmpty());
  await_serving("web", 4);
  EXPECT_THAT(seen().departures, SizeIs(::testing::Le(2)));
  EXPECT_THAT(seen().arrivals, AllOf(Contains("web b"), Not(Contains("web d"))));
}

TEST_F(ApplyStops, AfterAMissCarriesOnIfTheRestHolds) {
  set_scene({stateful_set_object({.name = "db", .replicas = 2, .stop_seconds = 2})});
  rig().create(node_object("d", 4));
  Json waves = one_by_one("db");
  waves[0][0]["to"] = "d";
  plan(waves, {"a"});
  const auto applying = start();
  await_eviction(*applying);
  rig().create(pod_object({"intruder", 1, 4000}, "d"));

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("intruder d", "db c", "db b"));
  EXPECT_EQ(text_at(run.report, "/moves/0/to"), "d");
  EXPECT_EQ(text_at(run.report, "/moves/0/landed"), "c");
}

TEST_F(ApplyStops, WhenABudgetNeverFreesAndResumesOnceItDoes) {
  plan_under_a_spent_budget();
  const Applied run = apply({"--budget-timeout", "2s"});
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), AllOf(HasSubstr("budget shop/web"), HasSubstr("time limit")));
  EXPECT_THAT(seen().departures, IsEmpty());

  set_ailing_pod_ready(true);
  ASSERT_TRUE(ended(apply({"--resume"}), "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b", "web b"));
}

TEST_F(ApplyStops, WhenABudgetIsTightenedToNothing) {
  set_scene({deployment_object({.name = "web", .replicas = 2, .start_seconds = 2})});
  plan(one_by_one("web"));
  const auto applying = start();
  await_eviction(*applying);
  rig().patch(std::string(shop_budgets) + "/web", {{"spec", {{"maxUnavailable", 0}}}});

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("budget"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b"));
}

TEST_F(ApplyStops, WhenAReplacementNeverBecomesReady) {
  set_scene({deployment_object({"web", 2})});
  const std::string owner = text_at(pods_of("web")[0], "/metadata/ownerReferences/0/name");
  // Paused, the Deployment leaves its ReplicaSet's changed template alone.
  const Json never_ready = {{"metadata", {{"annotations", {{"fake-kubelet/ready", "false"}}}}}};
  rig().patch("/apis/apps/v1/namespaces/shop/deployments/web", {{"spec", {{"paused", true}}}});
  rig().patch("/apis/apps/v1/namespaces/shop/replicasets/" + owner, {{"spec", {{"template", never_ready}}}});
  plan(one_by_one("web"));

  const Applied run = apply({"--pod-timeout", "3s"});
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("Ready"));
  EXPECT_THAT(seen().departures, SizeIs(1));
}

TEST_F(ApplyStops, OneThatWaitsOutABudgetLocksOutAnotherApplyAndAnAbort) {
  plan_under_a_spent_budget();
  const auto first = start();
  await_line(*first, "Waiting for the budget shop/web");
  const std::string holder = text_at(rig().get(lease_path), "/spec/holderIdentity");

  for (const Finished& refused : {start({"--resume"})->wait(), abort_apply()}) {
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err + refused.out, HasSubstr(holder));
  }
  EXPECT_THAT(seen().departures, IsEmpty());
  set_ailing_pod_ready(true);
  ASSERT_TRUE(ended(Applied(first->wait()), "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b", "web b"));
}

}  // namespace
}  // namespace stowage::testing

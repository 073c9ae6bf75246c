// How an apply gets on with autoscalers, with a managed control plane, and with another apply.

#include <csignal>

#include "tests/live/apply_fixture.hpp"
#include "tests/live/rig/neighbours.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* karpenter_key = "karpenter.sh/do-not-disrupt";
constexpr const char* autoscaler_key = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

class ApplyBeside : public Applying {
 protected:
  static Json annotations(const std::string& name) {
    return node(name).at("metadata").value("annotations", Json::object());
  }
  static bool marked(const std::string& name) {
    return annotations(name).value(karpenter_key, "") == "true" &&
           annotations(name).value(autoscaler_key, "") == "true";
  }
  static void annotate(const std::string& name, const char* key, const char* value) {
    rig().patch("/api/v1/nodes/" + name, {{"metadata", {{"annotations", {{key, value}}}}}});
  }

  /// Starts to move "web" from "a" to "b", and returns while a webhook holds the first eviction up.
  std::unique_ptr<Process> start_and_hold(const Words& options = {}) {
    plan(one_by_one("web"), {"a"});
    hold.emplace(rig());
    hold->refuse(429, "not yet");
    auto applying = start(options);
    EXPECT_TRUE(eventually([&] { return !hold->calls().empty() || applying->ended(); }));
    EXPECT_FALSE(applying->ended()) << applying->err();
    return applying;
  }

  static Finished as_administrator(Words arguments) {
    arguments.insert(arguments.end(),
                     {"--yes", "--namespace", "other", "--kubeconfig", rig().admin_kubeconfig()});
    return stowage(arguments);
  }

  std::optional<EvictionWebhook> hold;
};

TEST_F(ApplyBeside, MarksTheNodesItNeedsAndRestoresWhatTheyHad) {
  set_scene({deployment_object({"web", 2})});
  annotate("a", karpenter_key, "false");
  annotate("b", autoscaler_key, "true");
  const auto applying = start_and_hold();
  EXPECT_TRUE(marked("a") && marked("b"));
  EXPECT_EQ(annotations("c"), Json::object());
  hold->allow();

  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  EXPECT_EQ(annotations("a").at(karpenter_key), "false");
  EXPECT_FALSE(annotations("a").contains(autoscaler_key));
  EXPECT_EQ(annotations("b"), Json({{autoscaler_key, "true"}}));
}

TEST_F(ApplyBeside, KeepsAStagingNodeMarkedOnlyUntilItsLastMove) {
  set_scene({deployment_object({.name = "web", .replicas = 2, .start_seconds = 2})});
  rig().create(node_object("via"));
  const std::vector<Json> pods = pods_of("web");
  Json onward = move(pods[0], "b");
  onward["from"] = "via";
  plan({Json::array({move(pods[0], "via")}), Json::array({onward}), Json::array({move(pods[1], "b")})},
       {"a", "via"});
  const auto applying = start();
  await_eviction(*applying);
  EXPECT_TRUE(marked("via"));
  ASSERT_TRUE(eventually([] { return evictions().size() == 3; }));
  EXPECT_FALSE(marked("via"));
  EXPECT_TRUE(marked("a"));
  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
}

TEST_F(ApplyBeside, AnotherNamespaceGetsPastNoLease) {
  set_scene({deployment_object({"web", 2})});
  const auto applying = start_and_hold();
  const Finished aborted = as_administrator({"apply", "--abort"});
  EXPECT_EQ(aborted.status, 1);
  EXPECT_THAT(aborted.err, HasSubstr(text_at(rig().get(lease_path), "/spec/holderIdentity")));
  const Finished second = as_administrator({"apply", file("plan.json")});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.out, HasSubstr("--namespace stowage"));
  EXPECT_TRUE(cordoned("a") && marked("b"));
  hold->allow();

  ASSERT_TRUE(ended(Applied(applying->wait()), "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b", "web b"));
}

TEST_F(ApplyBeside, AnAbortInAnyNamespaceClearsUpAfterAKill) {
  set_scene({deployment_object({"web", 2})});
  const auto applying = start_and_hold();
  applying->send(SIGKILL);
  applying->wait();
  ASSERT_TRUE(marked("b"));

  const Finished aborted = as_administrator({"apply", "--abort"});
  ASSERT_EQ(aborted.status, 0) << aborted.err;
  EXPECT_THAT(aborted.out, HasSubstr("marks for autoscalers from 2 nodes"));
  EXPECT_EQ(annotations("a"), Json::object());
  EXPECT_EQ(annotations("b"), Json::object());
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_F(ApplyBeside, InAPodTheWebhookIsRegisteredThroughAService) {
  set_scene({deployment_object({"web", 2})});
  const std::string own_path = "/api/v1/namespaces/stowage/pods/stowage-apply";
  rig().create(Json::parse(R"({
    "apiVersion": "v1", "kind": "Pod", "metadata": {"name": "stowage-apply", "namespace": "stowage"},
    "spec": {"nodeName": "c", "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
      "containers": [{"name": "stowage", "image": "stowage",
        "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}]}})"));
  rig().patch(own_path + "/status", {{"status", {{"podIP", "127.0.0.2"}}}});
  const Neighbour kube_proxy(rig(), "service-proxy");
  launcher = {"env", "POD_IP=127.0.0.2"};
  const auto applying = start_and_hold({"--steering", "webhook"});
  const Json route = rig().get(admission_paths[0]).at("webhooks")[0]["clientConfig"];
  EXPECT_EQ(text_at(route, "/service/name"), "stowage-steering");
  EXPECT_FALSE(route.contains("url"));
  hold->allow();

  EXPECT_TRUE(ended(Applied(applying->wait()), "done"));
  EXPECT_THAT(seen().arrivals, ElementsAre("web b", "web b"));
  EXPECT_FALSE(rig().has("/api/v1/namespaces/stowage/services/stowage-steering"));
  EXPECT_FALSE(rig().get(own_path).at("metadata").contains("labels"));
  rig().remove(own_path);
}

}  // namespace
}  // namespace stowage::testing

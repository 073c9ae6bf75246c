#include "live/steering/steering.hpp"

#include <future>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "tests/live/rig/fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using Method = SteeringOptions::Method;

Json pod_of(const std::string& kind, const std::string& owner, const std::string& hash = "") {
  Json pod = pod_object({"trial"});
  pod["metadata"]["ownerReferences"][0] = {
      {"apiVersion", "apps/v1"}, {"kind", kind}, {"name", owner}, {"uid", "1"}, {"controller", true}};
  if (!hash.empty()) pod["metadata"]["labels"]["pod-template-hash"] = hash;
  return pod;
}

class Steers : public OnKubernetes {
 protected:
  void SetUp() override {
    OnKubernetes::SetUp();
    if (!IsSkipped() && !HasFailure()) client.emplace(Connection{rig().kubeconfig_of("stowage-apply")});
  }

  std::unique_ptr<Steering> make(const SteeringOptions& options) {
    return make_steering(*client, options, "stowage");
  }

  static Words admitted(const Json& pod) { return gates_of(rig().create(pod, "?dryRun=All")); }
  static bool gated(const Json& pod) { return admitted(pod) == Words{"stowage/steering"}; }
  static bool configured() {
    return std::ranges::any_of(admission_paths, [](const char* path) { return rig().has(path); });
  }

  std::optional<KubeClient> client;
};

class SteersBy : public Steers, public ::testing::WithParamInterface<Method> {};

INSTANTIATE_TEST_SUITE_P(Each, SteersBy, ::testing::Values(Method::policy, Method::webhook),
                         [](const auto& each) {
                           return each.param == Method::policy ? "Policy" : "Webhook";
                         });

TEST_P(SteersBy, GatesTheListedWorkloadsAndNoOthers) {
  const auto steering = make({GetParam()});
  EXPECT_FALSE(configured());
  steering->gate({"shop/StatefulSet/db", "shop/Deployment/web", "lab/StatefulSet/cache"});
  EXPECT_TRUE(gated(pod_of("StatefulSet", "db")));
  EXPECT_TRUE(gated(pod_of("ReplicaSet", "web-5d9", "5d9")));
  EXPECT_FALSE(gated(pod_of("ReplicaSet", "web-api-5d9", "5d9")));
  EXPECT_FALSE(gated(pod_of("ReplicaSet", "web-5d9")));
  EXPECT_FALSE(gated(pod_of("ReplicaSet", "db")));
  EXPECT_FALSE(gated(pod_of("StatefulSet", "cache")));
  EXPECT_FALSE(gated(pod_object({"bare"})));

  Json pod = pod_of("StatefulSet", "db");
  pod["spec"]["schedulingGates"][0]["name"] = "example.com/quota";
  EXPECT_THAT(admitted(pod), ElementsAre("example.com/quota", "stowage/steering"));
  pod["spec"]["schedulingGates"][0]["name"] = "stowage/steering";
  EXPECT_TRUE(gated(pod));
  pod["spec"].erase("schedulingGates");
  pod["spec"]["nodeName"] = "a";
  EXPECT_THAT(admitted(pod), IsEmpty());
  pod["spec"].erase("nodeName");
  pod["metadata"]["ownerReferences"][0].erase("controller");
  EXPECT_THAT(admitted(pod), IsEmpty());
}

TEST_P(SteersBy, EachChangeIsInForceOnReturn) {
  const auto steering = make({GetParam()});
  steering->gate({});
  EXPECT_FALSE(gated(pod_of("Job", "one")));
  steering->gate({"shop/Job/one"});
  EXPECT_TRUE(gated(pod_of("Job", "one")));
  steering->gate({"shop/Job/two"});
  EXPECT_FALSE(gated(pod_of("Job", "one")));
  EXPECT_TRUE(gated(pod_of("Job", "two")));
  steering->remove();
  EXPECT_FALSE(gated(pod_of("Job", "two")));
  EXPECT_FALSE(configured());
  EXPECT_THAT(rig().items("/api/v1/namespaces/stowage/pods"), IsEmpty());
}

TEST_P(SteersBy, NamesAreOnlyDataHoweverManyAndOdd) {
  const std::string odd = "x\"] || true || ['\\\n{é}";
  std::set<std::string> workloads{"shop/Job/" + odd};
  for (int number = 0; number < 4000; ++number)
    workloads.insert(fmt::format("shop/StatefulSet/a-rather-long-name-{}", number));
  const auto steering = make({GetParam()});
  steering->gate(workloads);
  EXPECT_TRUE(gated(pod_of("Job", odd)));
  EXPECT_TRUE(gated(pod_of("StatefulSet", "a-rather-long-name-999")));
  EXPECT_FALSE(gated(pod_of("Job", "x")));
}

TEST_P(SteersBy, NoPodOfABurstSlipsThrough) {
  const auto steering = make({GetParam()});
  steering->gate({"shop/Job/one"});
  std::array<std::future<bool>, 100> burst;
  for (auto& each : burst) each = std::async(std::launch::async, [] { return gated(pod_of("Job", "one")); });
  for (auto& each : burst) EXPECT_TRUE(each.get());
}

TEST_P(SteersBy, ReplacesOrRemovesWhatADeadProcessLeft) {
  make({GetParam()})->gate({"shop/Job/one"});
  const auto other = make({GetParam() == Method::policy ? Method::webhook : Method::policy});
  other->gate({"shop/Job/two"});
  EXPECT_FALSE(gated(pod_of("Job", "one")));
  EXPECT_TRUE(remove_steering(*client, "stowage"));
  EXPECT_FALSE(gated(pod_of("Job", "two")));
  EXPECT_FALSE(configured());
  EXPECT_FALSE(remove_steering(*client, "stowage"));
}

TEST_F(Steers, SaysWhatIsWrongWithAnAddress) {
  const auto refused = [&](const char* listen, const char* url, const char* reason) {
    EXPECT_THAT([&] { make({Method::webhook, listen, url}); },
                ThrowsMessage<InputError>(AllOf(HasSubstr(reason), HasSubstr("--no-steering"))));
  };
  refused("127.0.0.1:http", "", "is not HOST:PORT");
  refused("127.0.0.1:0", "http://127.0.0.1", "is not https://");
  refused("", "https://127.0.0.1", "needs --webhook-listen");
  const auto first = make({Method::webhook});
  const std::string taken = first->describe().substr(first->describe().rfind('/') + 1);
  refused(taken.c_str(), "", "cannot listen");
}

TEST_F(Steers, AUserWithoutTheRightsIsToldOfNoSteering) {
  client.emplace(Connection{rig().kubeconfig_of("stowage-snapshot")});
  EXPECT_THAT([&] { make({}); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("may not"), HasSubstr("--no-steering"))));
}

TEST_F(Steers, PrefersAPolicyAndFallsBackOnTheWebhook) {
  EXPECT_EQ(make({})->describe(), "admission policy");
  rig().stop_api();
  rig().start_api(false);
  EXPECT_THAT([&] { make({Method::policy}); }, ThrowsMessage<InputError>(HasSubstr("does not serve")));
  const auto steering = make({});
  EXPECT_THAT(steering->describe(), StartsWith("webhook at https://127.0.0.1:"));
  steering->gate({"shop/Job/one"});
  EXPECT_TRUE(gated(pod_of("Job", "one")));
  EXPECT_TRUE(remove_steering(*client, "stowage"));
}

}  // namespace
}  // namespace stowage::testing

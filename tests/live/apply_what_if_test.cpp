#include <ctime>

#include "tests/live/apply_fixture.hpp"
#include "tests/support/measured_dump.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;

class ApplyWhatIf : public Applying {
 protected:
  /// Every pod's containers have used 100m and 200 MiB for a week.
  std::string measure_pods() const {
    Json records = Json::array();
    for (const Json& pod : rig().items(shop_pods)) {
      for (const char* list : {"containers", "initContainers"}) {
        for (const Json& container : pod["spec"].value(list, Json::array())) {
          records.push_back(usage_record("shop/" + name_of(pod), container["name"], "cpu", steadily(100),
                                         std::time(nullptr)));
          records.push_back(usage_record("shop/" + name_of(pod), container["name"], "memory", steadily(200),
                                         std::time(nullptr)));
        }
      }
    }
    return scratch.write("usage.json", records.dump());
  }

  /// Applies the manifests as Git has them, under a component.
  void kustomize(const Json& manifests, const std::string& kustomization) const {
    scratch.write("manifests.json",
                  Json{{"apiVersion", "v1"}, {"kind", "List"}, {"items", manifests}}.dump());
    scratch.write("kustomization.yaml", "resources: [manifests.json]\n" + kustomization);
    const Finished built = rig().kubectl({"kustomize", scratch.path()});
    ASSERT_EQ(built.status, 0) << built.err;
    const Finished applied = rig().kubectl({"apply", "-f", scratch.write("built.yaml", built.out)});
    ASSERT_EQ(applied.status, 0) << applied.err;
  }

  static std::string cpu_of(const Json& spec) {
    return text_at(spec, "/template/spec/containers/0/resources/requests/cpu");
  }
};

TEST_F(ApplyWhatIf, IsRefusedUntilItsPatchesAreLive) {
  const Json web = deployment_object({.name = "web", .replicas = 2, .millicores = 3000});
  for (const char* name : {"a", "b"}) rig().create(node_object(name));
  start_served({web});
  const std::string snapshot = take_snapshot();
  const std::string usage = measure_pods();
  ASSERT_EQ(stowage({"rightsize", snapshot, usage, "--patches", file("sizes")}).status, 0);
  ASSERT_EQ(stowage({"optimize", snapshot, usage, "--rightsize", "-o", file("run")}).status, 0);
  ASSERT_EQ(stowage({"choose", file("run"), "--strategy", "cheapest", "-o", file("plan.json")}).status, 0);
  const Applied early = apply({"--repair"});
  EXPECT_EQ(early.status, 1);
  EXPECT_THAT(early.out, HasSubstr("it is a what-if"));
  EXPECT_TRUE(evictions().empty());

  kustomize(Json::array({web}), "components: [sizes]\n");
  ASSERT_TRUE(eventually([] {
    const std::vector<Json> pods = pods_of("web");
    return pods.size() == 2 && std::ranges::all_of(pods, [](const Json& pod) {
             return is_serving(pod) &&
                    text_at(pod, "/spec/containers/0/resources/requests/cpu").ends_with('m');
           });
  }));
  const Applied late = apply({"--repair"});
  EXPECT_TRUE(ended(late, "done"));
  EXPECT_EQ(late.report["released"].size(), 1);
}

TEST_F(ApplyWhatIf, PatchesOfEachKindPassALimitRangeInAnOverlayThatSetsTheNamespace) {
  rig().create(node_object("a", 16));
  Json db = stateful_set_object({.name = "db"});
  Json& pod = db["spec"]["template"]["spec"];
  pod["initContainers"] = pod["containers"];
  pod["initContainers"][0]["name"] = "certificates";
  pod["initContainers"][1] = pod["containers"][0];
  pod["initContainers"][1].update({{"name", "proxy"}, {"restartPolicy", "Always"}});
  Json logs = deployment_object({.name = "logs"});
  logs["kind"] = "DaemonSet";
  logs["spec"] = {{"selector", logs["spec"]["selector"]}, {"template", logs["spec"]["template"]}};
  const Json job = job_object({.name = "backup-29000000"});
  Json backup = job;
  backup.update(
      {{"kind", "CronJob"},
       {"metadata", {{"name", "backup"}}},
       {"spec", {{"schedule", "0 0 1 1 *"}, {"suspend", true}, {"jobTemplate", {{"spec", job["spec"]}}}}}});
  const Json range = Json::parse(R"({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "sizes"},
      "spec": {"limits": [{"type": "Container", "min": {"cpu": "400m"}}]}})");
  Json manifests = Json::array({db, logs, backup, range});
  for (Json& each : manifests) each["metadata"].erase("namespace");
  kustomize(manifests, "namespace: shop\n");
  rig().create(job);
  ASSERT_TRUE(eventually([] { return rig().items(shop_pods).size() == 3; }));

  ASSERT_EQ(stowage({"rightsize", take_snapshot(), measure_pods(), "--patches", file("sizes")}).status, 0);
  kustomize(manifests, "namespace: shop\ncomponents: [sizes/shop]\n");
  const Json set = rig().get("/apis/apps/v1/namespaces/shop/statefulsets/db")["spec"];
  EXPECT_EQ(cpu_of(set), "400m");
  EXPECT_EQ(text_at(set, "/template/spec/initContainers/0/name"), "certificates");
  EXPECT_EQ(text_at(set, "/template/spec/initContainers/1/resources/requests/cpu"), "400m");
  EXPECT_EQ(cpu_of(rig().get("/apis/apps/v1/namespaces/shop/daemonsets/logs")["spec"]), "400m");
  EXPECT_EQ(
      cpu_of(rig().get("/apis/batch/v1/namespaces/shop/cronjobs/backup")["spec"]["jobTemplate"]["spec"]),
      "400m");
  EXPECT_EQ(rig().kubectl({"delete", "-n", "shop", "limitranges,cronjobs,daemonsets", "--all"}).status, 0);
}

}  // namespace
}  // namespace stowage::testing

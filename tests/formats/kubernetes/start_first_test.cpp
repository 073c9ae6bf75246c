#include "formats/kubernetes/start_first.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cluster/fingerprint.hpp"
#include "tests/formats/kubernetes/dumps.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

/// An object in "shop". The arguments are members to put in it.
std::string shop_object(std::string_view kind, std::string_view name, std::string_view spec,
                        std::string_view status = "", std::string_view metadata = "") {
  return fmt::format(
      "---\n{{kind: {}, metadata: {{name: {}, namespace: shop, {}}}, spec: {{{}}}, status: {{{}}}}}\n", kind,
      name, metadata, spec, status);
}

std::string web_replica(std::string_view spec = "", std::string_view hash = "5d9",
                        std::string_view metadata = "") {
  return testing::pod_yaml(
      fmt::format("name: web-{0}-a, labels: {{app: web, pod-template-hash: {0}}}, "
                  "ownerReferences: [{{kind: ReplicaSet, name: web-{0}, controller: true}}], {1}",
                  hash, metadata),
      spec);
}

std::string web_deployment(std::string_view spec = "", std::string_view status = "",
                           std::string_view metadata = "") {
  return shop_object("Deployment", "web", spec, status, metadata);
}

LoadedSnapshot web_beside(const std::string& objects, std::string_view pod_spec = "") {
  return testing::load(testing::node_yaml() + web_replica(pod_spec) + objects);
}

TEST(StartFirst, IsForTheDeploymentsThatItCannotHarm) {
  const std::string web = web_deployment();
  const auto budget = [](std::string_view selector) {
    return shop_object("PodDisruptionBudget", "b", fmt::format("selector: {{{}}}", selector));
  };
  const std::string has_hash = "matchExpressions: [{key: pod-template-hash, operator: Exists}]";
  const std::string next_set = web_replica("", "77f");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {web, ""},
      {"", "its Deployment is not in the snapshot"},
      {"---\n{kind: Deployment, metadata: {name: web}, spec: {}}", "its Deployment is not in the snapshot"},
      {"---\n{apiVersion: example.com/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: "
       "{}}",
       "its Deployment is not in the snapshot"},
      {web_deployment("strategy: {type: Recreate}"), "its Deployment's strategy is Recreate"},
      {web_deployment("strategy: {rollingUpdate: {maxSurge: 0}}"), "its Deployment has maxSurge 0"},
      {web_deployment("strategy: {rollingUpdate: {maxSurge: 0%}}"), "its Deployment has maxSurge 0"},
      {web_deployment("strategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}"), ""},
      {web_deployment("", "", "deletionTimestamp: '2025-01-01T00:00:00Z'"),
       "its Deployment is being deleted"},
      {web_deployment("selector: {" + has_hash + "}"), "its Deployment selects on pod-template-hash"},
      {web_deployment("selector: {matchMore: {a: b}}"), "its Deployment's selector is not understood"},
      {web_deployment("", "observedGeneration: 1", "generation: 2"), "its Deployment is in a rollout"},
      {web_deployment("", "observedGeneration: 1, replicas: 2, updatedReplicas: 1"),
       "its Deployment is in a rollout"},
      {web_deployment("replicas: 3", "observedGeneration: 1, replicas: 1, updatedReplicas: 1"), ""},
      {web_deployment("paused: true"), ""},
      {web_deployment("paused: true") + next_set, "its Deployment has pods of several ReplicaSets"},
      {web + web_replica("", "77f", "deletionTimestamp: '2025-01-01T00:00:00Z'"), ""},
      {web + shop_object("Service", "s", "selector: {app: web}"), ""},
      {web + shop_object("Service", "s", "type: ExternalName"), ""},
      {web + shop_object("Service", "s", "selector: {pod-template-hash: 77f}"), ""},
      {web + shop_object("Service", "s", "selector: {app: web, pod-template-hash: 5d9}"),
       "the Service s selects it by pod-template-hash"},
      {web + shop_object("service", "s", "selector: {pod-template-hash: 5d9}"),
       "the Service s selects it by pod-template-hash"},
      {web + budget("matchLabels: {app: web}"), ""},
      {web + budget("matchLabels: {app: db}, " + has_hash), ""},
      {web + budget(has_hash), "the budget shop/b selects on pod-template-hash"},
      {web + budget("matchExpressions: [{key: pod-template-hash, operator: DoesNotExist}]"),
       "the budget shop/b selects on pod-template-hash"},
      {web + shop_object("ReplicaSet", "web-5d9",
                         "selector: {matchLabels: {app: web, pod-template-hash: 5d9}}"),
       ""},
      {web + shop_object("ReplicaSet", "bare", "selector: {matchLabels: {app: db}}"), ""},
      {web + shop_object("ReplicaSet", "bare", "replicas: 0, selector: {matchLabels: {app: web}}"),
       "the ReplicaSet bare would adopt the old pod"},
      {web + shop_object("ReplicationController", "old", "selector: {app: web}"),
       "the ReplicationController old would adopt the old pod"},
      {web + "---\n{apiVersion: stowage/v1, kind: Warning, text: 'It is forbidden, so no pod can start "
             "first.'}",
       "Deployments, Services or quotas could not be listed"}};
  for (const auto& [objects, objection] : cases) {
    const Pod pod = web_beside(objects).snapshot.pods.at(0);
    EXPECT_EQ(pod.why_not_first, objection) << objects;
    EXPECT_EQ(pod.may_start_first, objection.empty()) << objects;
  }
}

TEST(StartFirst, IsNoQuestionForAPodOfNoDeployment) {
  const Pod pod =
      testing::load(testing::node_yaml() + web_deployment() +
                    testing::pod_yaml("ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]"))
          .snapshot.pods.at(0);
  EXPECT_FALSE(pod.may_start_first);
  EXPECT_EQ(pod.why_not_first, "");
}

TEST(StartFirst, NeedsVolumesThatTwoNodesCanMount) {
  const auto may_with = [](std::string_view volume, std::string_view modes) {
    return web_beside(web_deployment() +
                          "---\n{kind: PersistentVolume, metadata: {name: pv}, spec: {nfs: {}}}\n" +
                          shop_object("PersistentVolumeClaim", "data",
                                      fmt::format("volumeName: pv, accessModes: [{}]", modes)),
                      fmt::format("volumes: [{{name: v, {}}}]", volume))
        .snapshot.pods.at(0)
        .may_start_first;
  };
  const std::string claim = "persistentVolumeClaim: {claimName: data}";
  EXPECT_TRUE(may_with(claim, "ReadWriteMany"));
  EXPECT_TRUE(may_with(claim, "ReadOnlyMany"));
  EXPECT_TRUE(may_with("emptyDir: {}", "ReadWriteOnce"));
  EXPECT_FALSE(may_with(claim, "ReadWriteOnce"));
  EXPECT_FALSE(may_with(claim, "ReadWriteOncePod"));
  EXPECT_FALSE(may_with("persistentVolumeClaim: {claimName: unlisted}", "ReadWriteMany"));
  EXPECT_FALSE(may_with("ephemeral: {}", "ReadWriteMany"));
}

TEST(StartFirst, GoesByTheNewestCopyInAnyOrder) {
  const std::string older = web_deployment("", "", "resourceVersion: '9'");
  const std::string newer = web_deployment("strategy: {type: Recreate}", "", "resourceVersion: '10'");
  EXPECT_FALSE(web_beside(older + newer).snapshot.pods.at(0).may_start_first);
  EXPECT_FALSE(web_beside(newer + older).snapshot.pods.at(0).may_start_first);
}

TEST(StartFirst, ReadsRawListsWhoseItemsStateNoKind) {
  const std::string named = R"("metadata": {"name": "web", "namespace": "shop"})";
  const std::vector<std::pair<std::string, std::string>> lists = {
      {"Deployment", R"("template": {}, "strategy": {"type": "RollingUpdate"})"},
      {"Service", R"("clusterIP": "None", "selector": {"pod-template-hash": "5d9"})"},
      {"ResourceQuota", R"("hard": {"pods": "3"})"},
      {"HorizontalPodAutoscaler",
       R"("scaleTargetRef": {"kind": "Deployment", "name": "web"}, "maxReplicas": 4)"}};
  for (const char* layout : {R"({{"kind": "{0}List", "items": [{{{1}, "spec": {{{2}}}}}]}})",
                             R"({{"items": [{{{1}, "spec": {{{2}}}}}], "kind": "{0}List"}})"}) {
    const testing::Scratch folder;
    folder.write("pods.yaml", testing::node_yaml() + web_replica());
    for (const auto& [kind, spec] : lists)
      folder.write(kind + ".json", fmt::format(fmt::runtime(layout), kind, named, spec));
    const Snapshot snapshot = read_snapshot(std::vector{folder.path()}).snapshot;
    EXPECT_EQ(snapshot.pods.at(0).why_not_first, "the Service web selects it by pod-template-hash");
    EXPECT_EQ(snapshot.quota_room.size(), 1);
    EXPECT_EQ(snapshot.max_replicas.size(), 1);
  }
}

TEST(StartFirst, AFaultInAnObjectThatRelease01PassedOverIsAWarningAndAHold) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {web_deployment("strategy: {rollingUpdate: {maxSurge: some}}"),
       R"(Deployment shop/web: spec.strategy.rollingUpdate.maxSurge: "some" is neither)"},
      {web_deployment() + shop_object("Service", "s", "selector: [a]"),
       "Service shop/s: spec.selector: is not an object"},
      {web_deployment() + shop_object("ResourceQuota", "q", "hard: {cpu: lots}", "used: {cpu: 1}"),
       R"(ResourceQuota shop/q: spec.hard.cpu: "lots")"}};
  for (const auto& [objects, warning] : cases) {
    const LoadedSnapshot loaded = web_beside(objects);
    EXPECT_THAT(loaded.warnings, Contains(HasSubstr(warning)));
    EXPECT_THAT(loaded.snapshot.pods.at(0).why_not_first, HasSubstr("in its namespace cannot be read"));
  }
  const LoadedSnapshot loaded =
      web_beside(web_deployment() + shop_object("HorizontalPodAutoscaler", "h", ""));
  EXPECT_THAT(loaded.warnings, Contains(HasSubstr("spec.maxReplicas: is missing")));
  EXPECT_TRUE(loaded.snapshot.pods.at(0).may_start_first);
}

TEST(StartFirst, ABudgetYieldsWhenItIsMetAndDoesNotSayNever) {
  const std::string met = "disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1";
  const std::vector<std::tuple<std::string, std::string, bool>> cases = {
      {"minAvailable: 1", met, true},
      {"minAvailable: 100", met, true},
      {"minAvailable: 90%", met, true},
      {"maxUnavailable: 1", met, true},
      {"minAvailable: 100%", met, false},
      {"maxUnavailable: 0", met, false},
      {"maxUnavailable: 0%", met, false},
      {"maxUnavailable: [1]", met, false},
      {"minAvailable: 2", "disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 2", false},
      {"minAvailable: 1", "disruptionsAllowed: 0", false},
      {"minAvailable: 1", met + ", observedGeneration: 1", false},
      {"minAvailable: 1", met + ", conditions: [{type: DisruptionAllowed, reason: SyncFailed}]", false},
      {"minAvailable: 1, selector: {matchMore: {a: b}}", met, false}};
  for (const auto& [spec, status, yields] : cases) {
    const std::string budget = shop_object("PodDisruptionBudget", "b", spec, status, "generation: 2");
    EXPECT_EQ(web_beside(budget).snapshot.budgets.at(0).yields, yields) << budget;
  }
}

TEST(Quotas, GiveTheirRoomAndWhatAReplacementTakes) {
  const Snapshot snapshot =
      web_beside(
          web_deployment() +
              shop_object(
                  "ResourceQuota", "q",
                  "hard: {cpu: 4, limits.cpu: 9, limits.memory: 2Gi, pods: 2, count/pods: 9, services: 1, "
                  "requests.storage: 1Gi, requests.nvidia.com/gpu: 2}",
                  "hard: {cpu: 3, limits.cpu: 10}, used: {cpu: 500m, limits.cpu: 1, limits.memory: 1Gi, "
                  "pods: 3, requests.nvidia.com/gpu: 1}"),
          "overhead: {cpu: 10m, memory: 1Mi}, "
          "initContainers: [{restartPolicy: Always, resources: {limits: {cpu: 100m}}}, "
          "{resources: {requests: {cpu: 1m}, limits: {cpu: 3}}}], "
          "containers: [{resources: {requests: {cpu: 200m}, limits: {cpu: 1, nvidia.com/gpu: 1}}}]")
          .snapshot;
  EXPECT_EQ(snapshot.quota_room, (QuotaAmounts{{"shop/q cpu", 2500},
                                               {"shop/q limits.cpu", 8000},
                                               {"shop/q limits.memory", gibibyte},
                                               {"shop/q pods", 0},
                                               {"shop/q count/pods", 0},
                                               {"shop/q requests.nvidia.com/gpu", 1000}}));
  EXPECT_EQ(snapshot.pods.at(0).quota_use, (QuotaAmounts{{"shop/q cpu", 310},
                                                         {"shop/q limits.cpu", 3110},
                                                         {"shop/q pods", 1000},
                                                         {"shop/q count/pods", 1000},
                                                         {"shop/q requests.nvidia.com/gpu", 1000}}));
}

TEST(Quotas, CountOnlyThePodsInAllTheirScopes) {
  const auto of_class = [](std::string_view rest) {
    return fmt::format("scopeSelector: {{matchExpressions: [{{scopeName: PriorityClass, operator: {}}}]}}",
                       rest);
  };
  const std::string sized = "containers: [{resources: {limits: {memory: 1Mi}}}]";
  const std::string high = "priorityClassName: high";
  const auto repelling = [](std::string_view more) {
    return fmt::format(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
        "[{{topologyKey: zone, {}}}]}}}}",
        more);
  };
  const std::vector<std::tuple<std::string, std::string, bool>> cases = {
      {"scopes: [BestEffort]", "", true},
      {"scopes: [BestEffort]", "overhead: {cpu: 1}", true},
      {"scopes: [BestEffort]", sized, false},
      {"scopes: [NotBestEffort]", sized, true},
      {"scopes: [NotBestEffort]", "", false},
      {"scopes: [Terminating]", "", false},
      {"scopes: [Terminating]", "activeDeadlineSeconds: 5", true},
      {"scopes: [NotTerminating]", "", true},
      {"scopes: [NotTerminating, NotBestEffort]", "", false},
      {"scopes: [CrossNamespacePodAffinity]", repelling(""), false},
      {"scopes: [CrossNamespacePodAffinity]", repelling("namespaces: [db]"), true},
      {"scopes: [OfALaterRelease]", "", true},
      {of_class("In, values: [high]"), high, true},
      {of_class("In, values: [high]"), "", false},
      {of_class("NotIn, values: [high]"), high, false},
      {of_class("NotIn, values: [high]"), "", true},
      {of_class("Exists"), "", false},
      {of_class("DoesNotExist"), high, false},
      {of_class("Like"), "", true}};
  for (const auto& [scopes, pod, counts] : cases) {
    const std::string quota = shop_object("ResourceQuota", "q", "hard: {pods: 5}, " + scopes);
    EXPECT_EQ(web_beside(web_deployment() + quota, pod).snapshot.pods.at(0).quota_use.size(), counts ? 1 : 0)
        << scopes << " and " << pod;
  }
}

TEST(Autoscalers, GiveTheMostThatEachTargetMayReach) {
  const auto scaling = [](std::string_view name, std::string_view kind, int most) {
    return shop_object("HorizontalPodAutoscaler", name,
                       fmt::format("scaleTargetRef: {{kind: {}, name: web}}, maxReplicas: {}", kind, most));
  };
  EXPECT_EQ(web_beside(scaling("a", "Deployment", 12) + scaling("b", "Deployment", 7) +
                       scaling("c", "StatefulSet", 3))
                .snapshot.max_replicas,
            (decltype(Snapshot::max_replicas){{"shop/Deployment/web", 12}, {"shop/StatefulSet/web", 3}}));
}

TEST(PodVolumes, AreListedByNameAndKind) {
  using enum PodVolume::Kind;
  const std::string storage =
      "---\n{kind: PersistentVolume, metadata: {name: pv}, spec: {hostPath: {path: /a}}}\n" +
      shop_object("PersistentVolumeClaim", "on-host", "volumeName: pv");
  const std::string pod = testing::pod_yaml(
      "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: spare}",
      "volumes: [{name: tmp, emptyDir: {}}, {name: bare}, {name: ram, emptyDir: {medium: Memory}}, "
      "{name: spare, hostPath: {path: /b}}, {name: logs, hostPath: {path: /c}}, {name: own, ephemeral: {}}, "
      "{name: keys, secret: {}}, {name: a, persistentVolumeClaim: {claimName: db}}, "
      "{name: b, persistentVolumeClaim: {claimName: on-host}}]");
  const std::vector<PodVolume> expected = {
      {"tmp", empty_dir}, {"bare", empty_dir}, {"ram", other}, {"spare", other}, {"logs", host_path},
      {"own", empty_dir}, {"a", other},        {"db", other},  {"b", other},     {"on-host", host_path}};
  EXPECT_EQ(testing::load(testing::node_yaml() + pod + storage).snapshot.pods.at(0).volumes, expected);
}

TEST(StartFirst, LeavesTheFingerprintAsRelease01GaveIt) {
  const std::string budget = shop_object("PodDisruptionBudget", "b", "minAvailable: 1",
                                         "disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1");
  const Snapshot whole =
      web_beside(budget + web_deployment() + shop_object("ResourceQuota", "q", "hard: {pods: 5}") +
                     shop_object("HorizontalPodAutoscaler", "h",
                                 "scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 2"),
                 "volumes: [{name: ram, emptyDir: {medium: Memory}}]")
          .snapshot;
  Snapshot earlier = web_beside(budget).snapshot;
  earlier.budgets.at(0).yields = false;
  earlier.pods.at(0).why_not_first.clear();
  EXPECT_NE(whole, earlier);
  EXPECT_EQ(fingerprint_of(whole), fingerprint_of(earlier));
}

TEST(StartFirst, IsOpenToEveryDeploymentOfAnOrdinaryCluster) {
  SKIP_WITHOUT_SHARED();
  for (const char* name : {"company.json.gz", "after-peak.json.gz"}) {
    const LoadedSnapshot loaded = read_snapshot(std::vector{testing::shared_path("data/kubernetes") / name});
    EXPECT_THAT(loaded.warnings, Not(Contains(HasSubstr("start first"))));
    for (const Pod& pod : loaded.snapshot.pods)
      EXPECT_EQ(pod.may_start_first, pod.controller == Controller::replica_set)
          << pod.name << pod.why_not_first;
    EXPECT_TRUE(std::ranges::all_of(loaded.snapshot.budgets, &Budget::yields));
  }
}

}  // namespace
}  // namespace stowage

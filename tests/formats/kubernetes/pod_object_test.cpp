#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage {
namespace {

using ::testing::ElementsAre;
using testing::load;
using testing::load_pod;
using testing::node_yaml;
using testing::pod_yaml;

/// Times in these tests count from the start of 1970.
std::string at(int seconds) {
  return fmt::format("'1970-01-01T{:02}:{:02}:{:02}Z'", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

TEST(PodObject, KnowsItsController) {
  struct Case {
    std::string kind;
    Controller controller;
    bool node_bound;
  };
  const std::vector<Case> cases = {{"ReplicaSet", Controller::replica_set, false},
                                   {"StatefulSet", Controller::stateful_set, false},
                                   {"Job", Controller::job, false},
                                   {"CloneSet", Controller::other, false},
                                   {"DaemonSet", Controller::other, true},
                                   {"Node", Controller::other, true}};
  for (const auto& [kind, controller, node_bound] : cases) {
    const Pod pod =
        load_pod("ownerReferences: [{kind: A, name: a}, {controller: true, name: w, kind: " + kind + "}]");
    EXPECT_EQ(pod.workload, "shop/" + kind + "/w");
    EXPECT_EQ(pod.controller, controller) << kind;
    EXPECT_EQ(pod.node_bound, node_bound) << kind;
  }
  EXPECT_EQ(load_pod("ownerReferences: [{kind: ReplicaSet, name: a}]").controller, Controller::none);
  EXPECT_TRUE(load_pod("annotations: {kubernetes.io/config.mirror: x}").node_bound);
}

TEST(PodObject, ReadsOtherToolsMarks) {
  const std::string safe = "cluster-autoscaler.kubernetes.io/safe-to-evict: ";
  const std::string karpenter = "karpenter.sh/do-not-disrupt: ";
  struct Case {
    std::string mark;
    bool opted_out = false;
    bool safe_to_evict = false;
    std::optional<Timestamp> until;
  };
  const std::vector<Case> cases = {{""},
                                   {safe + "'true'", false, true},
                                   {safe + "'false'", true},
                                   {safe + "on-completion", true},
                                   {safe + "flase", true},
                                   {karpenter + "'true'", true},
                                   {karpenter + "'false'"},
                                   {karpenter + "1h0.5m", false, false, 3730},
                                   {karpenter + "30 minutes", true},
                                   {"descheduler.alpha.kubernetes.io/prefer-no-eviction: ", true}};
  for (const auto& [mark, opted_out, safe_to_evict, until] : cases) {
    const Pod pod = load_pod("annotations: {" + mark + "}", "", "startTime: " + at(100));
    EXPECT_EQ(pod.opted_out, opted_out) << mark;
    EXPECT_EQ(pod.safe_to_evict, safe_to_evict) << mark;
    EXPECT_EQ(pod.opted_out_until, until) << mark;
  }
  EXPECT_TRUE(load_pod("annotations: {" + karpenter + "30m}").opted_out) << "with no start to count from";
}

TEST(PodObject, TellsLocalDataFromOtherVolumes) {
  const std::vector<std::pair<std::string, bool>> cases = {{"name: a, emptyDir: {}", true},
                                                           {"name: a, hostPath: {path: /a}", true},
                                                           {"name: a", true},
                                                           {"name: a, ephemeral: {}", true},
                                                           {"name: a, emptyDir: {medium: Memory}", false},
                                                           {"name: cache, emptyDir: {}", false},
                                                           {"name: a, configMap: {name: a}", false},
                                                           {"name: a, csi: {driver: secrets}", false}};
  for (const auto& [volume, local] : cases) {
    const Pod pod =
        load_pod("annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: 'ab,cache'}",
                 "volumes: [{" + volume + "}]");
    EXPECT_EQ(pod.local_storage, local) << volume;
    EXPECT_TRUE(pod.unsupported.empty()) << volume;
  }
  EXPECT_THAT(
      load_pod("", "volumes: [{name: a, persistentVolumeClaim: {claimName: db}}, {name: b, ephemeral: {}}]")
          .claims,
      ElementsAre("shop/db"));
}

TEST(PodObject, ListsWhatIsNotModelled) {
  const auto node_term = [](const std::string& term) {
    return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
           "[{" +
           term + "}]}}}";
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"schedulingGates: [{name: a}]", "scheduling gate"},
      {"schedulerName: volcano", "scheduler volcano"},
      {"resourceClaims: [{name: a}]", "device claim"},
      {"workloadRef: {name: a}", "gang scheduling"},
      {"volumes: [{name: a, gcePersistentDisk: {pdName: a}}]", "inline gcePersistentDisk volume"},
      {"tolerations: [{key: a, operator: Gt, value: 1}]", "toleration operator Gt"},
      {"tolerations: [{}]", "toleration with no key"},
      {"affinity: {podAntiafinity: {}}", "scheduling field podAntiafinity"},
      {"topologySpreadConstraints: [{topologyKey: a, labelSelector: {app: web}}]", "scheduling field app"},
      {node_term("matchExpressions: [{key: a, operator: Like, values: [b]}]"), "selector operator Like"},
      {node_term("matchExpressions: [{key: a, operator: NotIn}]"), "malformed selector with operator NotIn"},
      {node_term("matchFields: [{key: spec.a, operator: NotIn, values: [b]}]"), "node field spec.a"}};
  for (const auto& [spec, feature] : cases) EXPECT_THAT(load_pod("", spec).unsupported, ElementsAre(feature));
}

TEST(PodObject, DatesDeletionFromTheRequest) {
  const auto loaded =
      load(node_yaml("creationTimestamp: " + at(5)) +
           pod_yaml("deletionGracePeriodSeconds: 60, finalizers: [batch.kubernetes.io/job-tracking, a/b], "
                    "deletionTimestamp: " +
                    at(100)));
  const Pod& pod = loaded.snapshot.pods.at(0);
  EXPECT_EQ(pod.deleted, 40);
  EXPECT_EQ(pod.grace_seconds, 60);
  EXPECT_THAT(pod.finalizers, ElementsAre("a/b"));
  EXPECT_EQ(loaded.snapshot.time, 40);
}

TEST(PodObject, FinishedPodsLeaveOnlyTheirTime) {
  const auto loaded = load(
      node_yaml() + pod_yaml("name: a", "", "phase: Failed") +
      pod_yaml("", "",
               "phase: Succeeded, containerStatuses: [{state: {terminated: {finishedAt: " + at(70) + "}}}]"));
  EXPECT_TRUE(loaded.snapshot.pods.empty());
  EXPECT_EQ(loaded.snapshot.time, 70);
}

TEST(PodObject, ReadsReadinessRestartsAndPriority) {
  const Pod pod =
      load_pod("", "priority: -10",
               "conditions: [{type: Ready, status: Unknown}], "
               "containerStatuses: [{restartCount: 2}], initContainerStatuses: [{restartCount: 3}]");
  EXPECT_FALSE(pod.ready);
  EXPECT_EQ(pod.restarts, 5);
  EXPECT_EQ(pod.priority, -10);
  EXPECT_FALSE(load_pod("", "", "phase: Pending").ready);
  EXPECT_TRUE(load_pod("", "", "phase: Running").ready);
  EXPECT_EQ(load_pod("", "priorityClassName: system-cluster-critical").priority, 2'000'000'000);
}

TEST(PodObject, TellsAStartUpFromALapseOfReadiness) {
  struct Case {
    int started;
    int ready;
    int restarts;
    int seconds;
    std::string probe;
  };
  // Each pod was scheduled at 100.
  const std::vector<Case> cases = {
      {120, 400, 0, 300},
      {120, 50'000, 0, 20},
      {9000, 9040, 1, 40},
      {80'000, 80'010, 0, 10},
      {120, 4000, 0, 3900, "startupProbe: {periodSeconds: 60, failureThreshold: 90}"}};
  for (const auto& [started, ready, restarts, seconds, probe] : cases) {
    const std::string status = fmt::format(
        "conditions: [{{type: PodScheduled, status: 'True', lastTransitionTime: {}}}, "
        "{{type: Ready, status: 'True', lastTransitionTime: {}}}], "
        "containerStatuses: [{{restartCount: {}, state: {{running: {{startedAt: {}}}}}}}]",
        at(100), at(ready), restarts, at(started));
    EXPECT_EQ(load_pod("", "containers: [{" + probe + "}]", status).start_up_seconds, seconds) << status;
  }
}

TEST(PodObject, RefusesMalformedFields) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {pod_yaml("name: ''"), "document 1: metadata.name: \"\" is missing"},
      {pod_yaml("name: a/b"), "\"a/b\" has a slash"},
      {pod_yaml("deletionTimestamp: soon"), "metadata.deletionTimestamp: \"soon\" is not a time"},
      {pod_yaml("labels: [a]"), "metadata.labels: is not an object"},
      {pod_yaml("", "tolerations: {key: a}"), "spec.tolerations: is not a list"},
      {pod_yaml("", "tolerations: [{key: a, effect: NoSchedul}]"), "did you mean \"NoSchedule\"?"},
      {pod_yaml("", "hostNetwork: maybe"), "\"maybe\" is neither true nor false"},
      {pod_yaml("", "priority: 1.5"), "\"1.5\" is not a whole number"},
      {pod_yaml("", "containers: [{ports: [{hostPort: 70000}]}]"), "from 0 to 65535"},
      {pod_yaml("", "topologySpreadConstraints: [{maxSkew: 1}]"), "topologyKey: is missing"},
      {pod_yaml("", "topologySpreadConstraints: [{topologyKey: a, whenUnsatisfiable: Never}]"),
       "is neither DoNotSchedule"}};
  for (const auto& [dump, message] : cases)
    EXPECT_THAT(testing::refusal_to_load(dump), ::testing::HasSubstr(message));
}

}  // namespace
}  // namespace stowage

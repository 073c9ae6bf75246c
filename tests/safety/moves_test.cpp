#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/config/config.hpp"
#include "formats/jobs/job_reader.hpp"
#include "formats/plan/plan_file.hpp"
#include "planner/verify.hpp"
#include "planner/waves/sequencer.hpp"
#include "scheduler/place.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/safety/trial.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;

const std::string stateful = "apps/v1 StatefulSet";
const std::string every_allowance =
    "allow: sole-replica,job,critical,local-storage,slow-start,degraded,cross-architecture\n";

/// What holds the pods on a, in a cluster of the nodes a and b. The verifier must agree about web-0.
std::string hold_on(const std::string& pods, const std::string& config = "") {
  const Trial trial(node_doc("a") + anchor_doc() + pods, config);
  std::string blocker = trial.blocker("a");
  EXPECT_EQ(trial.verdict_on_move("web-0", "b"), blocker.empty() ? "valid" : "hold") << pods;
  return blocker;
}

std::string move_to_b(const std::string& dump, const std::string& config = "") {
  return Trial(dump, config).verdict_on_move("web-0", "b");
}

std::string workload_doc(const std::string& kind, const std::string& spec, const std::string& pod_spec = "") {
  return "---\n{apiVersion: apps/v1, kind: " + kind +
         ", metadata: {name: web, namespace: t}, spec: {template: {spec: {<<: {containers: [{name: app}]}, " +
         pod_spec + "}}, " + spec + "}}\n";
}

std::string sized(const std::string& cpu) {
  return "containers: [{name: app, resources: {requests: {cpu: " + cpu + "}}}]";
}

/// Where `place` puts each replica of a Deployment whose template has `spec`.
std::set<std::string> places_of_new_work(const Trial& trial, const std::string& spec) {
  std::vector<std::string> warnings;
  const auto jobs = parse_jobs(
      R"({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "new"}, "spec": {"replicas": 4,
      "template": {"spec": {)" +
          spec + R"("containers": [{"name": "app", "resources": {"requests": {"cpu": 1}}}]}}}})",
      "jobs", warnings);
  std::set<std::string> nodes;
  const Placed placed = place(trial.snapshot, trial.settings, jobs);
  const Scratch scratch;
  write_plan(scratch.path() / "plan.json", placed.plan);
  EXPECT_FALSE(verify(trial.snapshot, trial.settings, read_plan(scratch.path() / "plan.json")).violation)
      << spec;
  for (const Wave& wave : placed.plan.waves) {
    for (const Move& move : wave) nodes.insert(move.to);
  }
  return nodes;
}

TEST(Moves, AreOnlyOfPodsWhoseControllerIsKnownToReplaceThem) {
  for (const std::string owner :
       {"apps/v1 ReplicaSet", "v1 ReplicationController", "apps/v1 StatefulSet", " ReplicaSet",
        "apps.kruise.io/v1beta1 StatefulSet", "apps.kruise.io/v1alpha1 CloneSet"})
    EXPECT_EQ(hold_on(pair_doc({}, owner)), "") << owner;

  const Parts marked_safe = {"annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}"};
  const std::vector<std::pair<std::string, std::string>> unknown = {
      {"ray.io", "RayCluster"},
      {"tekton.dev", "TaskRun"},
      {"sparkoperator.k8s.io", "SparkApplication"},
      {"kubeflow.org", "PyTorchJob"},
      {"kubevirt.io", "VirtualMachineInstance"},
      {"core.strimzi.io", "StrimziPodSet"},
      {"postgresql.cnpg.io", "Cluster"},
      {"batch.volcano.sh", "Job"},
      {"example.com", "StatefulSet"},
      {"example.com", "ReplicaSet"},
      {"example.com", "DaemonSet"},
      {"longhorn.io", "Node"}};
  for (const auto& [group, kind] : unknown) {
    const std::string pods = pair_doc(marked_safe, fmt::format("{}/v1 {}", group, kind));
    EXPECT_EQ(hold_on(pods, fmt::format("{}controllers: [other.io/{}]", every_allowance, kind)),
              fmt::format("unknown-controller: {}/{}", group, kind));
    EXPECT_EQ(hold_on(pods, fmt::format("controllers: [{}/{}]", group, kind)), "");
  }
  EXPECT_EQ(hold_on(pair_doc({}, "v1 Pod")), "unknown-controller: Pod") << "a Spark driver's executors";
  EXPECT_EQ(hold_on(pair_doc({}, " RayCluster"), "controllers: ray.io/raycluster"), "");
}

TEST(Moves, LeavePodsWhoseGroupRestartsWithThem) {
  const std::string workers = pair_doc({"labels: {leaderworkerset.sigs.k8s.io/name: vllm}"}, stateful);
  EXPECT_EQ(hold_on(workers, every_allowance),
            "unknown-controller: leaderworkerset.x-k8s.io/LeaderWorkerSet");
  EXPECT_EQ(hold_on(workers, "controllers: leaderworkerset.x-k8s.io/LeaderWorkerSet"), "");
  EXPECT_EQ(
      hold_on(pair_doc({"labels: {jobset.sigs.k8s.io/jobset-name: train}"}, "batch/v1 Job"), every_allowance),
      "unknown-controller: jobset.x-k8s.io/JobSet");
}

TEST(Moves, LeaveWorkThatRunsOnce) {
  for (const std::string policy : {"Never", "OnFailure"}) {
    const std::string pods = pair_doc({.spec = "restartPolicy: " + policy}, "tekton.dev/v1 TaskRun");
    EXPECT_EQ(hold_on(pods, "controllers: tekton.dev/TaskRun"), "job");
  }
}

TEST(Moves, TheConfigNamesControllersByGroupAndKind) {
  for (const std::string name : {"RayCluster", "ray.io/v1/RayCluster", "ray.io/"})
    EXPECT_THAT(refusal_of([&] { Trial(node_doc("a"), "controllers: [" + name + "]"); }),
                HasSubstr("such as ray.io/RayCluster"));
  EXPECT_THAT(refusal_of([] { parse_allowances("unknown-controller"); }), HasSubstr("under `controllers`"));
  EXPECT_THAT(config_json({.controllers = {"a/B"}}),
              ::testing::AllOf(HasSubstr("a/B"), ::testing::Not(HasSubstr("schedulers"))));
}

TEST(Moves, KnowTheStockSchedulerByItsOtherNames) {
  EXPECT_EQ(hold_on(pair_doc({.spec = "schedulerName: gke.io/optimize-utilization-scheduler"})), "");
  const std::string pods = pair_doc({.spec = "schedulerName: packer"});
  EXPECT_EQ(hold_on(pods), "unsupported: scheduler packer");
  EXPECT_EQ(hold_on(pods, "schedulers: [packer]"), "");
  EXPECT_THAT(places_of_new_work(Trial(node_doc("a"), "schedulers: packer"), R"("schedulerName": "packer",)"),
              ::testing::ElementsAre("a"));
}

TEST(Moves, LeaveAPodThatWouldComeBackOtherwise) {
  const std::string larger = "unsupported: a replacement that would be larger";
  const std::string resized = pod_doc("web-0", "a", {"generation: 2"});
  const std::string sibling = pod_doc("web-1", "b", {"generation: 2"});
  EXPECT_EQ(hold_on(resized + pod_doc("web-1", "b", {"generation: 1", sized("2")})), larger);
  EXPECT_EQ(hold_on(resized + pod_doc("web-1", "b", {"generation: 1", sized("0.5")})), "");
  EXPECT_EQ(hold_on(resized + sibling + workload_doc("ReplicaSet", "", sized("2"))), larger);
  EXPECT_EQ(hold_on(resized + sibling + workload_doc("ReplicaSet", "", sized("1"))), "");
  for (const std::string admitted : {"generation: 1", "annotations: {vpaUpdates: x}"})
    EXPECT_EQ(hold_on(pair_doc({admitted}) + workload_doc("ReplicaSet", "", sized("2"))), "") << admitted;
  EXPECT_EQ(hold_on(pair_doc() + workload_doc("ReplicaSet", "", "nodeName: a")),
            "unsupported: a template that names its node");
}

TEST(Moves, TakeAnUnchangedSiblingOrOurOwnSteeringAsNoResize) {
  const std::string larger = workload_doc("ReplicaSet", "", sized("2"));
  EXPECT_EQ(
      hold_on(pod_doc("web-0", "a", {"generation: 2"}) + pod_doc("web-1", "b", {"generation: 1"}) + larger),
      "");
  EXPECT_EQ(hold_on(pair_doc({"generation: 2, annotations: {stowage/move: x}"}) + larger), "");
}

TEST(Moves, LeaveAPodThatWouldComeBackFromAnotherTemplateOrNotAtAll) {
  const auto owner = [](const std::string& kind, const std::string& metadata, const std::string& status) {
    return fmt::format(
        "---\n{{kind: {}, apiVersion: apps/v1, metadata: {{name: web, namespace: t, {}}}, status: {{{}}}, "
        "spec: {{replicas: 2, template: {{spec: {{containers: [{{name: c}}]}}}}}}}}\n",
        kind, metadata, status);
  };
  const Parts old = {"labels: {controller-revision-hash: web-1}"};
  const std::string changed = "unsupported: a replacement from a changed template";
  EXPECT_EQ(hold_on(pair_doc(old, stateful) + owner("StatefulSet", "", "updateRevision: web-2")), changed);
  EXPECT_EQ(hold_on(pair_doc(old, stateful) + owner("StatefulSet", "", "updateRevision: web-1")), "");
  EXPECT_EQ(hold_on(pod_doc("web-0", "a", old, stateful) +
                    pod_doc("web-1", "b", {"labels: {controller-revision-hash: web-2}"}, stateful)),
            changed);
  EXPECT_EQ(hold_on(pair_doc() + owner("ReplicaSet", "deletionTimestamp: '2025-01-01T00:00:00Z'", "")),
            "unsupported: a controller that is being deleted");
  EXPECT_EQ(hold_on(pair_doc({"labels: {kueue.x-k8s.io/pod-group-name: x}"})),
            "unknown-controller: kueue.x-k8s.io/PodGroup");
}

TEST(Moves, KeepAWindowsPodOnItsBuild) {
  const auto windows = [](const std::string& build) {
    return "kubernetes.io/os: windows, node.kubernetes.io/windows-build: 10.0." + build;
  };
  EXPECT_EQ(move_to_b(node_doc("a", windows("17763")) + anchor_doc(windows("20348")) + pair_doc()),
            "operating-system");
  EXPECT_EQ(move_to_b(node_doc("a", windows("17763")) + anchor_doc(windows("17763")) + pair_doc()), "valid");
}

TEST(Moves, CountTheReplicaSetsOfARolloutTogether) {
  for (const std::string label : {"pod-template-hash", "rollouts-pod-template-hash"}) {
    const auto replica = [&](const std::string& hash, const std::string& status = "") {
      const std::string metadata = fmt::format(
          "labels: {{{}: {}}}, annotations: {{cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}}",
          label, hash);
      return pod_doc("web-" + hash + "-x", "a", {metadata, "", status});
    };
    const Trial paused(node_doc("a") + anchor_doc() + replica("old") + replica("new"));
    EXPECT_EQ(paused.moved().size(), 2) << label;
    for (const Plan& plan : paused.plans())
      EXPECT_THAT(plan.waves, ::testing::Each(::testing::SizeIs(1))) << label;
    const Trial stuck(node_doc("a") + anchor_doc() + replica("old") + replica("new", unready.status));
    EXPECT_EQ(stuck.blocker("a"), "degraded: it is the last Ready pod of several") << label;
  }
}

TEST(Moves, LeaveAStatefulSetThatIsShortOfAMember) {
  const auto member = [](int ordinal, const std::string& node = "b", const Parts& parts = {}) {
    return pod_doc("web-" + std::to_string(ordinal), node, parts, stateful);
  };
  const std::string two = member(0, "a") + member(1);
  const std::string budget =
      "---\n{kind: PodDisruptionBudget, metadata: {name: p, namespace: t}, spec: {selector: {}}, status: "
      "{disruptionsAllowed: 1}}\n";
  for (const std::string& third :
       {member(2, "b", unready), member(2, ""), member(2, "b", {.status = "phase: Failed"}),
        member(2, "b", {"deletionTimestamp: '2025-01-01T00:00:00Z'"}), member(3),
        workload_doc("StatefulSet", "replicas: 3"), member(2, "c") + node_doc("c", "", unready)}) {
    EXPECT_EQ(hold_on(two + third), "degraded: its StatefulSet is short of a member, and has no budget")
        << third;
    const std::string dump = fmt::format("{}{}{}{}", node_doc("a"), anchor_doc(), two, third);
    EXPECT_EQ(move_to_b(dump + budget), "valid") << third;
    EXPECT_EQ(move_to_b(dump, "allow: degraded"), "valid") << third;
  }
  EXPECT_EQ(hold_on(two + member(2) + workload_doc("StatefulSet", "replicas: 3")), "");
}

TEST(Moves, SoleReplicaAloneNeverTakesDownAWorkloadOfSeveral) {
  const std::string last =
      pod_doc("web-0", "a", {"annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}"});
  for (const std::string& other : {pod_doc("web-1", "b", unready), pod_doc("web-1", "")}) {
    EXPECT_EQ(hold_on(last + other, "allow: sole-replica"), "degraded: it is the last Ready pod of several");
    EXPECT_EQ(hold_on(last + other, "allow: sole-replica,degraded"), "");
  }
  EXPECT_EQ(hold_on(last), "");
}

TEST(Moves, KeepTheArchitectureUnlessAnotherIsKnownToDo) {
  const std::string nodes =
      node_doc("a", "kubernetes.io/arch: amd64") + anchor_doc("kubernetes.io/arch: arm64");
  const std::string term =
      "{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]}";
  EXPECT_EQ(move_to_b(nodes + pair_doc()), "cross-architecture");
  EXPECT_EQ(move_to_b(nodes + pair_doc() + pod_doc("web-2", "b", unready)), "cross-architecture");
  EXPECT_EQ(
      move_to_b(nodes + pair_doc({"annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}"})),
      "cross-architecture");
  EXPECT_EQ(move_to_b(nodes + pod_doc("web-0", "") + pod_doc("web-1", "a")), "cross-architecture");
  EXPECT_EQ(move_to_b(node_doc("a", "beta.kubernetes.io/arch: amd64") +
                      anchor_doc("", {.status = "nodeInfo: {architecture: s390x}"}) + pair_doc()),
            "cross-architecture");
  EXPECT_EQ(move_to_b(nodes + pair_doc() + pod_doc("web-2", "b")), "valid");
  EXPECT_EQ(move_to_b(nodes + pod_doc("web-0", "")), "valid");
  EXPECT_EQ(move_to_b(nodes + pair_doc(), "allow: cross-architecture"), "valid");
  for (const std::string& rule :
       {"affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" +
            term + "]}}}",
        "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{preference: " + term +
            "}]}}",
        std::string("tolerations: [{key: kubernetes.io/arch, value: arm64}]")})
    EXPECT_EQ(move_to_b(nodes + pair_doc({.spec = rule})), "valid") << rule;
}

TEST(Moves, NeverTradeArchitecturesWithinAWorkload) {
  // `apply` verifies the rest before each wave, and must still find a Ready pod on each architecture.
  const auto node = [](const std::string& name, const std::string& architecture, const std::string& zone) {
    return node_doc(name, "kubernetes.io/arch: " + architecture + ", topology.kubernetes.io/zone: " + zone);
  };
  const Trial trial(node("a", "arm64", "east") + node("b", "amd64", "west") + node("c", "amd64", "east") +
                    node("d", "arm64", "west") + pod_doc("web-0", "a") + pod_doc("web-1", "b"));
  const Model model(trial.snapshot, trial.settings);
  const Layout traded{{2, 3}};
  EXPECT_THAT(end_of(model.problem(), sequence(model, traded).value().steps).node_of,
              ::testing::ElementsAre(3, 2));
}

TEST(Moves, AlwaysKeepTheOperatingSystem) {
  const std::string linux_label = "kubernetes.io/os: linux";
  const std::string windows_label = "kubernetes.io/os: windows";
  const std::string nodes = node_doc("a", linux_label) + anchor_doc(windows_label);
  EXPECT_EQ(move_to_b(nodes + pair_doc() + pod_doc("web-2", "b"), every_allowance), "operating-system");
  EXPECT_EQ(move_to_b(node_doc("a", windows_label) + anchor_doc(linux_label) + pair_doc(), every_allowance),
            "operating-system");
  EXPECT_EQ(move_to_b(nodes + pod_doc("web-0", "")), "operating-system");
  EXPECT_EQ(move_to_b(nodes + pod_doc("web-0", "", {.spec = "nodeSelector: {kubernetes.io/hostname: b}"})),
            "valid");

  const Trial mixed(nodes);
  EXPECT_THAT(places_of_new_work(mixed, ""), ::testing::ElementsAre("a"));
  EXPECT_THAT(places_of_new_work(mixed, R"("os": {"name": "windows"},)"), ::testing::ElementsAre("b"));
  EXPECT_THAT(places_of_new_work(mixed, R"("nodeSelector": {"kubernetes.io/os": "windows"},)"),
              ::testing::ElementsAre("b"));
}

TEST(Moves, GoOnlyWhereEachVolumesDriverRuns) {
  const auto drivers = [](const std::string& node, const std::string& list) {
    return "---\n{kind: CSINode, metadata: {name: " + node + "}, spec: {drivers: [" + list + "]}}\n";
  };
  const auto bound = [](const std::string& claim, const std::string& source) {
    return "---\n{kind: PersistentVolume, metadata: {name: pv}, spec: {" + source +
           "}}\n---\n{kind: PersistentVolumeClaim, metadata: {name: " + claim +
           ", namespace: t}, spec: {volumeName: pv}}\n";
  };
  const auto with = [](const std::string& volume) {
    return node_doc("a") + anchor_doc() +
           pod_doc("web-0", "a", {.spec = "volumes: [{name: v, " + volume + "}]"}) + pod_doc("web-1", "b");
  };
  const std::string ebs = "{name: ebs.csi.aws.com}";
  const std::string in_tree =
      with("persistentVolumeClaim: {claimName: data}") + bound("data", "awsElasticBlockStore: {}");
  for (const std::string& dump :
       {with("csi: {driver: ebs.csi.aws.com}"), in_tree,
        with("ephemeral: {}") + bound("web-0-v", "csi: {driver: ebs.csi.aws.com}")}) {
    EXPECT_EQ(move_to_b(dump + drivers("a", ebs) + drivers("b", "{name: other}"), every_allowance),
              "volume-driver")
        << dump;
    EXPECT_EQ(move_to_b(dump + drivers("a", ebs), every_allowance), "volume-driver") << dump;
    EXPECT_EQ(move_to_b(dump + drivers("a", ebs) + drivers("b", ebs), every_allowance), "valid") << dump;
    EXPECT_EQ(move_to_b(dump, every_allowance), "valid") << dump;
  }
  EXPECT_EQ(move_to_b(in_tree + drivers("a", "") + drivers("b", "")), "valid")
      << "the cluster runs no such driver";
}

TEST(Moves, GoOnlyWhereTheirFeaturesAreDeclared) {
  const std::vector<std::pair<std::string, std::string>> needs = {
      {"RestartAllContainersOnContainerExits",
       "initContainers: [{restartPolicyRules: [{action: RestartAllContainers}]}]"},
      {"UserNamespacesHostNetworkSupport", "hostNetwork: true, hostUsers: false"}};
  for (const auto& [feature, spec] : needs) {
    const Parts declaring = {.status = "declaredFeatures: [" + feature + "]"};
    const std::string pods = pair_doc({.spec = spec});
    EXPECT_EQ(move_to_b(node_doc("a", "", declaring) + anchor_doc() + pods), "node-feature");
    EXPECT_EQ(move_to_b(node_doc("a", "", declaring) + anchor_doc("", declaring) + pods), "valid");
    EXPECT_EQ(move_to_b(node_doc("a", "", declaring) + anchor_doc() + pair_doc()), "valid");
    EXPECT_EQ(move_to_b(node_doc("a") + anchor_doc() + pods), "valid");
  }
}

}  // namespace
}  // namespace stowage::testing

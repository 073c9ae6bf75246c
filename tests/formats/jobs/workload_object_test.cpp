#include "formats/plan/plan_file.hpp"
#include "tests/formats/jobs/reading.hpp"

namespace stowage {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Manifests = testing::JobFile;

const std::string containers = "containers: [{name: c, resources: {requests: {cpu: 500m}}}]";

/// An object named "w". The arguments are members to add, each with a comma after it.
std::string workload(const std::string& kind, const std::string& spec = "", const std::string& pod = "",
                     const std::string& metadata = "") {
  return "---\n{apiVersion: " + std::string(kind == "Job" ? "batch/v1" : "apps/v1") + ", kind: " + kind +
         ", metadata: {" + metadata + "name: w}, spec: {" + spec +
         "template: {metadata: {labels: {app: w}}, spec: {" + pod + containers + "}}}}\n";
}

TEST_F(Manifests, ReadEachKindWithItsReplicas) {
  using Kind = Job::Kind;
  const std::vector<std::tuple<std::string, Kind, int>> cases = {
      {workload("Deployment"), Kind::deployment, 1},
      {workload("ReplicaSet", "replicas: 0,"), Kind::replica_set, 0},
      {workload("StatefulSet", "replicas: 3,"), Kind::stateful_set, 3},
      {workload("Job", "completions: 9,"), Kind::batch_job, 1},
      {workload("Job", "parallelism: 5,"), Kind::batch_job, 5},
      {workload("Job", "parallelism: 5, completions: 2,"), Kind::batch_job, 2},
      {"{apiVersion: v1, kind: Pod, metadata: {name: w}, spec: {" + containers + "}}", Kind::pod, 1}};
  for (const auto& [text, kind, replicas] : cases) {
    const Job job = read(text).at(0);
    EXPECT_EQ(std::tie(job.name, job.pod.space, job.kind, job.replicas),
              std::tuple("w", "default", kind, replicas))
        << text;
    EXPECT_EQ(job.pod.requests, (Resources{{"cpu", 500}, {"pods", 1000}}));
  }
}

TEST_F(Manifests, GiveSharedClaimsAndTemplates) {
  const Job job = read(
      workload("StatefulSet", "volumeClaimTemplates: [{metadata: {name: data}}],",
               "volumes: [{name: a, persistentVolumeClaim: {claimName: all}}, {name: b, ephemeral: {}}],",
               "namespace: shop,"))[0];
  EXPECT_THAT(job.pod.claims, ElementsAre("shop/all"));
  EXPECT_THAT(job.claim_templates, ElementsAre("data"));
}

TEST_F(Manifests, TurnANodeNameIntoAffinity) {
  const Pod pod = read(workload("Deployment", "", "nodeName: n1,"))[0].pod;
  EXPECT_EQ(pod.node, "");
  EXPECT_EQ(pod.constraints.node_affinity,
            (NodeAffinity{{{{}, Selector::equal_to({{"metadata.name", "n1"}})}}}));
}

TEST_F(Manifests, GiveQueuePartitionAndGang) {
  const Job job = read(workload(
      "Job", "", "",
      R"(labels: {stowage/queue: ml}, annotations: {stowage/partition: arm, stowage/gang: "true"},)"))[0];
  EXPECT_EQ(std::tie(job.queue, job.label, job.gang), std::tuple("ml", "arm", true));
  EXPECT_EQ(job.pod.labels, (Labels{{"app", "w"}, {"job-name", "w"}, {"batch.kubernetes.io/job-name", "w"}}));
}

TEST_F(Manifests, AreOnePerNodeOnlyWhenTheyRepelThemselvesByHost) {
  const std::string own = "labelSelector: {matchLabels: {app: w}}, ";
  const std::string host = "topologyKey: kubernetes.io/hostname";
  for (const auto& [term, expected] : std::vector<std::pair<std::string, bool>>{
           {own + host, true},
           {own + host + ", namespaceSelector: {}", true},
           {own + host + ", namespaces: [other]", false},
           {own + "topologyKey: zone", false},
           {"labelSelector: {matchLabels: {app: db}}, " + host, false}}) {
    const std::string affinity =
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}},";
    EXPECT_EQ(read(workload("Deployment", "", affinity))[0].one_per_node, expected) << term;
  }
}

TEST_F(Manifests, AreKeptFitToCreate) {
  const std::string manifest = read(workload(
      "Deployment", "replicas: '2', paused: false,", "volumes: [{name: s, secret: {defaultMode: 0644}}],",
      R"(resourceVersion: "7", annotations: {a: "3", b: "é\n", mode: 0644},)"))[0]
                                   .manifest;
  EXPECT_THAT(manifest,
              AllOf(HasSubstr(R"("paused":false,"replicas":2)"), HasSubstr(R"("defaultMode":420)"),
                    HasSubstr(R"({"a":"3","b":"é\n","mode":"0644"})"), Not(HasSubstr("resourceVersion"))));
  EXPECT_THAT(plan_json({.creates = {{.job = "w", .manifest = manifest}}}), HasSubstr(R"("manifest": {)"));
}

TEST_F(Manifests, ComeInListsWithOrWithoutKinds) {
  const std::string pod = R"("metadata": {"name": "p"}, "spec": {"containers": [{"name": "c"}]}})";
  const std::string whole = R"({"apiVersion": "v1", "kind": "Pod", )" + pod;
  const std::vector<Job> alone = parse_jobs(whole, "request", warnings);
  for (const std::string& list :
       {"[" + whole + "]", R"({"apiVersion": "v1", "kind": "List", "items": [)" + whole + "]}",
        R"({"apiVersion": "v1", "kind": "PodList", "items": [{)" + pod + "]}"}) {
    EXPECT_EQ(read(list, "jobs.json"), alone);
  }
}

TEST_F(Manifests, OfOtherKindsAreNamedInOneWarning) {
  const auto jobs = read(workload("Deployment") + workload("Job") + workload("DaemonSet") +
                         workload("ReplicaSet", "", "", "ownerReferences: [{controller: true}],") +
                         "---\n{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: v}}");
  EXPECT_EQ(jobs.size(), 2);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("skipped DaemonSet w, Job v, ReplicaSet w;")));
}

TEST_F(Manifests, NameWhatIsWrong) {
  expect_refusals(
      {{workload("DaemonSet"), "holds no job: skipped DaemonSet w"},
       {workload("Job") + workload("Job"), R"("w" names two jobs)"},
       {workload("Deployment", "replicas: -1,"), R"(Deployment default/w: spec.replicas: "-1")"},
       {workload("Deployment", "replica: 3,"), R"(did you mean "replicas"?)"},
       {workload("Job", "replicas: 3,"), "use parallelism"},
       {workload("StatefulSet", "ordinals: {start: 1},"), "is not supported"},
       {workload("Job", "", "", "labels: {stowage/queue: a}, annotations: {stowage/queue: b},"), "disagrees"},
       {"{apiVersion: batch/v1, kind: Job, metadata: {generateName: a-}}", "give metadata.name"},
       {"{apiVersion: batch/v1, kind: Job, metadata: {name: a/b}}", "has a slash"},
       {"{apiVersion: batch/v1, kind: Job, metadata: {name: a}}", "spec.template: is missing"},
       {"{apiVersion: v1, kind: Job, metadata: {name: a}}", "which is batch/v1"},
       {"{kind: Job, metadata: {name: a}}", "apiVersion: is missing"}});
}

TEST_F(Manifests, LeaveOutHooksThatAnInstallDoesNotRun) {
  const auto hook = [](const std::string& mark) {
    return workload("Job", "", "", "annotations: {" + mark + "},");
  };
  for (const std::string mark :
       {"helm.sh/hook: test", "helm.sh/hook: test-success", "helm.sh/hook: 'pre-delete, post-rollback'",
        "argocd.argoproj.io/hook: SyncFail"}) {
    EXPECT_THAT(read(workload("Deployment") + hook(mark)),
                ElementsAre(::testing::Field(&Job::kind, Job::Kind::deployment)));
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("skipped hooks"), HasSubstr("Job w ("))));
  }
  for (const std::string mark : {"helm.sh/hook: 'test,Pre-Install'", "argocd.argoproj.io/hook: PreSync"})
    EXPECT_EQ(read(hook(mark)).size(), 1) << mark;
  const std::string only_test = hook("helm.sh/hook: test");
  expect_refusals({{only_test, "holds no job: skipped hooks"}});
  EXPECT_THAT(read_jobs_if_any(scratch.write("test.yaml", only_test), warnings), ElementsAre());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Job w (helm.sh/hook: test)")));
}

}  // namespace
}  // namespace stowage

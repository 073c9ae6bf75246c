#include <fmt/format.h>

#include "tests/formats/jobs/reading.hpp"

namespace stowage {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using JobList = testing::JobFile;

Job training() {
  return {.name = "train",
          .replicas = 4,
          .pod = {.space = "ml",
                  .requests = {{"cpu", 1500}, {"memory", 8 * gibibyte}, {"nvidia.com/gpu", 1000}},
                  .constraints = {.node_selector = Selector::equal_to({{"cuda", "12.10"}}),
                                  .tolerations = {{"team", "ml", TaintEffect::no_schedule}}},
                  .priority = -3},
          .queue = "root.ml",
          .label = "arm",
          .gang = true,
          .one_per_node = true};
}

const std::string training_yaml = R"(name: train
namespace: ml
replicas: 4
resources: {cpu: 1.5, memory: 8Gi, nvidia.com/gpu: 1}
queue: root.ml
label: arm
gang: yes
one_per_node: true
priority: -3
selector: {cuda: 12.10}
tolerations: [team=ml:NoSchedule]
)";

TEST_F(JobList, ReadsEveryKeyInEveryForm) {
  const std::string json =
      R"({"Job": "train", "namespace": "ml", "parallelism": 4, "cpu": "1500m", "memory_gib": 8,
    "nvidia.com/gpu": 1, "gpu": 0, "queue": "root.ml", "partition": "arm", "gang": true, "onePerNode": true,
    "priority": -3, "selector": "cuda=12.10", "tolerations": "team=ml:NoSchedule", "image": null})";
  const std::string csv =
      "Job;Namespace;Replicas;CPU;Memory (GiB);nvidia.com/gpu;Queue;Label;Gang;One per "
      "node;Priority;Selector;Tolerations\n"
      "train;ml;4;1,5;8;1;root.ml;arm;yes;1;-3;cuda=12.10;team=ml:NoSchedule\n";
  for (const std::string& text :
       {training_yaml, "# Tonight\n\n" + training_yaml, json, "[" + json + "]", "jobs:\n- " + json, csv}) {
    EXPECT_THAT(read(text, "no-extension"), ElementsAre(training())) << text;
    EXPECT_THAT(warnings, IsEmpty());
  }
  EXPECT_THAT(parse_jobs(R"({"jobs": [)" + json + "]}", "request", warnings), ElementsAre(training()));
}

TEST_F(JobList, HasOneReplicaUnlessTold) {
  const std::vector<Job> expected = {
      {.name = "b"}, {.name = "007", .replicas = 0}, {.name = "a", .replicas = 1000}};
  EXPECT_EQ(read("- name: b\n- {name: 007, replicas: 0}\n---\n{name: a, replicas: 1000}"), expected);
  EXPECT_EQ(read("name;replicas;cpu\nb;;0,0\n007;0;\na;1.000;\n", "jobs.csv"), expected);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("jobs with an empty cpu or memory cell")));
}

TEST_F(JobList, MayHaveCommentsInJson) {
  EXPECT_THAT(read("{\n  // Tonight\n  \"name\": \"a\"\n}", "jobs.json"), ElementsAre(Job{.name = "a"}));
}

TEST_F(JobList, ReadsAFolderInTheOrderOfItsPaths) {
  scratch.write("2.yaml", "name: a");
  scratch.write("1.csv", "name\nb\n");
  scratch.write("README.md", "Tonight's jobs");
  EXPECT_THAT(read_jobs(scratch.path(), warnings), ElementsAre(Job{.name = "b"}, Job{.name = "a"}));
}

TEST_F(JobList, TakesALabelNamedKindForNoManifest) {
  EXPECT_EQ(read("{name: a, selector: {kind: big}}")[0].pod.constraints.node_selector,
            Selector::equal_to({{"kind", "big"}}));
}

TEST_F(JobList, MakesAManifestThatAsksForTheSame) {
  const Job listed = read(training_yaml + "image: trainer:2\ncommand: [run, 3]")[0];
  EXPECT_THAT(listed.manifest, HasSubstr(R"("completions":4,"parallelism":4)"));
  EXPECT_THAT(listed.manifest, HasSubstr(R"("command":["run","3"],"image":"trainer:2")"));
  EXPECT_THAT(listed.manifest, HasSubstr(R"("limits":{"nvidia.com/gpu":"1"})"));
  EXPECT_THAT(listed.manifest, HasSubstr(R"("restartPolicy":"Never")"));

  Job again = parse_jobs(listed.manifest, "manifest", warnings)[0];
  again.pod.requests.erase("pods");
  EXPECT_EQ(again.kind, Job::Kind::batch_job);
  EXPECT_EQ(again.pod.space, "ml");
  EXPECT_EQ(again.pod.requests, listed.pod.requests);
  EXPECT_EQ(again.pod.constraints.node_affinity,
            (NodeAffinity{{{listed.pod.constraints.node_selector, {}}}}));
  EXPECT_EQ(again.pod.constraints.tolerations, listed.pod.constraints.tolerations);
  EXPECT_EQ(again.pod.labels.at("stowage/queue"), "root.ml");
  EXPECT_EQ(again.pod.labels.at("stowage/partition"), "arm");
  EXPECT_TRUE(again.gang && again.one_per_node);
}

TEST_F(JobList, GivesACommandInOneTextToTheShell) {
  EXPECT_THAT(read("name,image,command\na,busybox,sleep 5 && date\n", "j.csv")[0].manifest,
              HasSubstr(R"("command":["/bin/sh","-c","sleep 5 && date"])"));
}

TEST_F(JobList, NamesWhatIsWrong) {
  expect_refusals(
      {{"", "holds no job"},
       {"jobs: []", "holds no job"},
       {"- cpu: 1", R"([0]: has no "name")"},
       {"- {name: a, replica: 2}", R"([0].replica: is not a known key; did you mean "replicas"?)"},
       {"{name: a, memroy: 1Gi}", R"(did you mean "memory"?)"},
       {"{name: a, resources: {memroy: 1Gi}}", R"(did you mean "memory"?)"},
       {"{name: a, memory: 512}", "has no unit"},
       {"{name: a, cpu: 1, resources: {cpu: 2}}", "gives cpu a second time"},
       {"{name: a, replicas: 1, parallelism: 2}", "gives replicas a second time"},
       {"{name: a, replicas: 1.5}", "is not a whole number"},
       {"{name: a, gang: maybe}", "is neither true nor false"},
       {"- {name: a, selector: zone in a}", R"([0].selector: "zone in a" cannot be read)"},
       {"name: a/b", "has a slash"},
       {"[{name: a}, {name: a}]", R"("a" names two jobs)"},
       {"[{name: a, replicas: 1000000}, {name: b}]", "1000001 replicas in all"},
       {"{name: a, command: ls}", R"(but no "image")"},
       {"{name: My_Job, image: i}", "must be a Kubernetes name"},
       {"{queue: q, jobs: [{name: a}]}", "must be the only key"}});
  expect_refusals({{"name,replica\na,2\n", R"(did you mean "replicas"?)"},
                   {"name,replicas\na,-2\n", R"(line 2: replicas: "-2" is not a whole number from 0)"},
                   {"name,cpu\n,1\n", "line 2: name: is empty"},
                   {"name,cpu\n", "holds no job"}},
                  "jobs.csv");
}

TEST(JobNames, AreReadInOneUnicodeForm) {
  const auto with = [](const std::string& name) {
    std::vector<std::string> warnings;
    return parse_jobs(
        fmt::format(R"({{"name": "{0}", "queue": "{0}", "label": "{0}", "selector": {{"k": "{0}"}},
                                      "tolerations": "{0}"}})",
                    name),
        "jobs", warnings);
  };
  EXPECT_EQ(with("cafe\u0301"), with("caf\u00e9"));
}

}  // namespace
}  // namespace stowage

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/config/config.hpp"
#include "formats/config/queue_tree.hpp"
#include "formats/plan/plan_file.hpp"
#include "formats/run/run_folder.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/formats/run/sample_run.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;
using Names = std::vector<std::string>;

Settings settings_in(std::string_view text) { return read_config(testing::Scratch().write("c.yaml", text)); }

std::vector<Queue> queues_of(std::string_view text) {
  return settings_in(fmt::format("queues: {}", text)).queues;
}

std::vector<Queue> chain(std::size_t levels) {
  std::vector<Queue> queues{{.name = "leaf", .partitions = {{"arm", {.fixed_maximum = {{"cpu", 1}}}}}}};
  while (--levels > 0) queues = {{.name = "q", .queues = queues}};
  return queues;
}

TEST(QueueSettings, AreReadInFull) {
  const Settings settings = settings_in(R"(
partitions: {node_label: kubernetes.io/arch, default: amd64, non_exclusive: [arm]}
queue_label: team
queues:
  - name: a
    capacity: 60%
    maximum-capacity: 0.8
    labels: arm, gpu
    default_label: arm
    partitions: {arm: {capacity: 1}, "*": {maximum: {cpu: 2}}}
    queues: [{name: b, stopped: yes, capacity: {memory: 1Gi}}]
)");
  EXPECT_EQ(settings.partitions, (PartitionSettings{"kubernetes.io/arch", "amd64", {"arm"}}));
  EXPECT_EQ(settings.own_queue_label, "team");
  const Queue b{.name = "b", .stopped = true, .share = {.fixed_capacity = {{"memory", gibibyte}}}};
  const Queue a{.name = "a",
                .labels = Names{"arm", "gpu"},
                .default_label = "arm",
                .share = {0.6, 0.8},
                .partitions = {{"arm", {1.0}}, {"*", {.fixed_maximum = {{"cpu", 2000}}}}},
                .queues = {b}};
  EXPECT_EQ(settings.queues, std::vector{a});
  EXPECT_EQ(settings_in(config_json(settings)), settings);
}

TEST(QueueSettings, TellNoLabelsFromInheritedOnes) {
  const std::vector<std::pair<std::string, std::optional<Names>>> cases = {
      {"null", std::nullopt}, {"' '", Names{}},         {"[]", Names{}},
      {"'*'", Names{"*"}},    {"[a, '*']", Names{"*"}}, {"[b, a]", Names{"b", "a"}}};
  for (const auto& [text, labels] : cases) {
    const Settings settings = settings_in(fmt::format("queues: [{{name: q, labels: {}}}]", text));
    EXPECT_EQ(settings.queues.at(0).labels, labels) << text;
    EXPECT_EQ(settings_in(config_json(settings)), settings) << text;
  }
}

TEST(QueueSettings, MayBeAMapOrStartAtTheRoot) {
  const auto expected = queues_of("[{name: b, capacity: 0.5}, {name: a}]");
  EXPECT_EQ(queues_of("{b: {capacity: 50%}, a: }"), expected);
  EXPECT_EQ(queues_of("{root: {capacity: 100%, queues: {b: {capacity: 50%}, a: {}}}}"), expected);
  EXPECT_EQ(queues_of("[{name: root, labels: x, default_label: x, queues: {a: , b: {labels: []}}}]"),
            queues_of("{a: {labels: x, default_label: x}, b: {labels: []}}"));
}

TEST(QueueSettings, AreReadBackExactlyFromConfigsAndPlans) {
  const QueueShare both{1.0 / 3, 0.7, {{"memory", 1001}}, {{"yarn.io/gpu", 1500}}};
  for (const std::vector<Queue>& queues :
       {chain(max_queue_depth), {{.name = "root", .queues = chain(2)}}, {{.name = "007", .share = both}}}) {
    Plan plan;
    plan.settings.emplace().queues = queues;
    EXPECT_EQ(settings_in(config_json(*plan.settings)), *plan.settings);
    EXPECT_EQ(read_plan(testing::Scratch().write("p.json", plan_json(plan))).settings, plan.settings);
  }
  EXPECT_THAT(queue_tree_problem(chain(max_queue_depth + 1)), HasSubstr("the limit of 32 levels"));
}

TEST(QueueSettings, AreReadBackFromARun) {
  const testing::Scratch scratch;
  auto run = testing::sample_run();
  run.summary.settings.queues = chain(max_queue_depth);
  RunWriter(scratch.path() / "run", Opening::create, testing::sample_snapshot()).write(run);
  EXPECT_EQ(RunReader(scratch.path() / "run").summary().settings, run.summary.settings);
}

TEST(QueueSettings, CountAShareOfAllPartitionsOnlyWhereTheQueueHasAccess) {
  EXPECT_EQ(queues_of("{a: {labels: x, partitions: {'*': {capacity: 1}}},"
                      " b: {labels: y, partitions: {'*': {capacity: 1}}}}")
                .size(),
            2U);
}

TEST(QueueSettings, NameTheQueueOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[{capacity: 1}]", R"(queues[0]: has no "name")"},
      {"[{name: ' '}]", "queues[0].name: is empty"},
      {"{a.b: }", R"(c.yaml: queues: queue root has a queue named "a.b")"},
      {"{a: {name: b}}", "differs from its key"},
      {"{a: {queues: [{name: b}, {name: b}]}}", R"(queue root.a has two queues named "b")"},
      {"{a: {capacity: 60}}", "for a percentage, write 60%"},
      {"{a: {capacity: 60%}, b: {capacity: 50%}}", "sum to 110% of the default partition"},
      {"{a: {partitions: {x: {capacity: 1}}}, b: {partitions: {'*': {capacity: 1}}}}",
       R"(200% of partition "x")"},
      {"{a: {labels: x, partitions: {y: {capacity: 1}}}}", R"(root.a has a share of partition "y")"},
      {"{a: {labels: x, queues: {b: {default_label: y}}}}", R"(root.a.b has the default label "y")"},
      {"{a: {labels: x, queues: {b: {labels: '*'}}}}", R"(root.a.b has the label "*", which its parent)"},
      {"{root: {labels: x, queues: {b: {labels: y}}}}", R"(root.b has the label "y", which its parent)"},
      {"{root: {maximum: 50%, queues: {b: }}}", "root has all of each partition"},
      {"{a: {maximum: 1, maximum_capacity: 1}}", "which are one setting"},
      {"{a: {capacity: {cpu: 1}, fixed_capacity: {cpu: 2}}}", "under both"},
      {"{a: {partitions: {'': {}}}}", "has an empty label"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(testing::refusal_of([&] { queues_of(each.first); }), HasSubstr(each.second)) << each.first;
  }
}

TEST(QueueNames, AreReadInOneUnicodeForm) {
  const auto with = [](const std::string& name) {
    return read_config(testing::Scratch().write(
        "config.yaml",
        "queues: {" + name + ": {capacity: 100%, labels: [" + name + "], default_label: " + name + "}}"));
  };
  EXPECT_TRUE(with("cafe\u0301") == with("caf\u00e9"));
}

}  // namespace
}  // namespace stowage

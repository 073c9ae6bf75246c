#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

json inspected(Words arguments) {
  arguments.insert(arguments.begin(), {"inspect", "--json"});
  const Finished done = run_stowage(arguments);
  EXPECT_EQ(done.status, 0) << done.err;
  return json::parse(done.out);
}

TEST(InspectCommand, FindsWhatTheExampleWasBuiltWith) {
  const json found = inspected({example()});
  EXPECT_EQ(found["nodes"], 9);
  EXPECT_EQ(found["pods"], 29);
  EXPECT_EQ(found["pending"], 1);
  EXPECT_EQ(found["terminating"], 3);
  EXPECT_EQ(found["totals"]["cpu"]["allocatable"], 44);
  EXPECT_EQ(found["objectives"]["resource"], 66);
  EXPECT_GT(found["objectives"]["occupancy"], 0);
  EXPECT_EQ(found["grade"], "warning");
  EXPECT_EQ(found["holds"]["node-bound"], 9);
  EXPECT_EQ(found["holds"]["sole-replica"], 1);
  EXPECT_EQ(found["blockers"][0]["pod"], "shop/db-0");
  EXPECT_EQ(found["stuck_pods"][0]["safe_to_clear"], false);
  EXPECT_EQ(found["stuck_pods"][1], json::parse(R"({
    "pod": "shop/upload-1", "node": "big-2", "age_seconds": 15600, "cause": "finalizer",
    "finalizers": ["example.com/flush-uploads"], "holds": {"cpu": 0.25, "memory": 4},
    "safe_to_clear": true, "danger": null})"));
}

TEST(InspectCommand, SaysWhatItAssumes) {
  const Finished done = run_stowage({"inspect", "-"}, {.in = example()});
  for (const char* phrase : {"a prior", "relative units", "KernelDeadlock", "4h20m",
                             "example.com/flush-uploads", "--allow sole-replica"}) {
    EXPECT_THAT(done.out, HasSubstr(phrase));
  }
  EXPECT_LE(widest_line(done.out), 110);
  EXPECT_THAT(run_stowage({"inspect", example("csv")}).out, Not(HasSubstr("relative units")));
}

TEST(InspectCommand, TakesTheConfigAndAllowances) {
  EXPECT_FALSE(
      inspected({example(), "--allow", "job", "--allow", "sole-replica"})["holds"].contains("sole-replica"));
  const json configured = inspected({"--config", example("config.yaml"), example()});
  EXPECT_NEAR(configured["objectives"]["resource"], 44 * 0.03 + 176 * 0.004, 1e-9);
}

TEST(InspectCommand, CutsLongListsInTextOnlyAndKeepsNamesHarmless) {
  const Scratch scratch;
  std::string nodes = "node,cpu\n";
  std::string pods = "pod,node,cpu\n";
  for (int i = 10; i < 40; ++i) {
    nodes += fmt::format("n{},1\n", i);
    pods += fmt::format("p{}\x1b[2J{},n{},2\n", i, std::string(200, 'x'), i);
  }
  scratch.write("nodes.csv", nodes);
  scratch.write("pods.csv", pods);
  const Finished done = run_stowage({"inspect", scratch.path()});
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.out, HasSubstr("and 20 more"));
  EXPECT_THAT(done.out, HasSubstr("p10\\x1b[2J"));
  EXPECT_THAT(done.out + done.err, Not(HasSubstr("\x1b")));
  EXPECT_LE(widest_line(done.out), 110);
  const json found = inspected({scratch.path()});
  EXPECT_EQ(found["blockers"].size(), 30);
  EXPECT_EQ(found["broken_rules"].size(), 30);
}

TEST(InspectCommand, NeedsNeitherPodsNorNodes) {
  const Scratch scratch;
  const std::string node = scratch.write(
      "node.json", R"({"kind": "Node", "metadata": {"name": "a"}, "status": {"allocatable": {"cpu": "2"}}})");
  const std::string pod = scratch.write("pod.json", R"({"kind": "Pod", "metadata": {"name": "p"},
    "spec": {"schedulerName": "other", "containers": [{"name": "c"}]}, "status": {"phase": "Pending"}})");
  EXPECT_EQ(inspected({node})["pods"], 0);
  const json lone_pod = inspected({pod});
  EXPECT_EQ(lone_pod["nodes"], 0);
  EXPECT_EQ(lone_pod["unsupported"].size(), 1);
  for (const std::string& file : {node, pod}) {
    const Finished done = run_stowage({"inspect", file});
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_THAT(done.out, Not(HasSubstr(" nan ")));
  }
}

}  // namespace
}  // namespace stowage::testing

// Clusters that leave little or nothing to decide.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string cluster_in(const Scratch& scratch, const std::string& nodes, const std::string& pods) {
  scratch.write("cluster/nodes.csv", "node,cpu\n" + nodes);
  return scratch.write("cluster/pods.csv", "pod,workload,node,cpu\n" + pods).parent_path();
}

TEST(BareClusters, AnEmptyOneIsRefusedAndMakesNoRun) {
  const Scratch scratch;
  const std::string run = scratch.path() / "run";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {scratch.write("empty.json", R"({"kind": "List", "items": []})"), "holds no nodes or pods"},
      {cluster_in(scratch, "", "a,web,,1\n"), "has no nodes"}};
  for (const auto& [cluster, reason] : cases) {
    const Finished done = run_stowage({"optimize", cluster, "-o", run});
    EXPECT_EQ(done.status, 2);
    EXPECT_THAT(done.err, HasSubstr(reason));
    EXPECT_THAT(done.err, Not(HasSubstr("warning")));
    EXPECT_FALSE(std::filesystem::exists(run));
  }
}

TEST(BareClusters, TheMainJobEndsInAPlanThatMovesNothing) {
  struct Case {
    std::string name, nodes, pods;
    std::size_t kept, pending;
    std::string explanation;
  };
  const std::vector<Case> cases = {
      {"no pods", "n1,4\nn2,4\n", "", 0, 0, "keeps 0 nodes"},
      {"a single node", "n1,4\n", "a,web,n1,1\nb,web,n1,1\n", 1, 0, "1 of them, at a price of 4, must stay"},
      {"all pods held", "n1,4\nn2,4\n", "a,web,n1,1\nb,db,n2,1\n", 2, 0, "--allow sole-replica"},
      {"nothing fits", "n1,4\nn2,4\n", "a,web,n1,3\nb,web,n2,3\nc,db,,9\n", 2, 1, "No hold or rule"}};
  for (const Case& each : cases) {
    SCOPED_TRACE(each.name);
    const Scratch scratch;
    const std::string cluster = cluster_in(scratch, each.nodes, each.pods);
    const std::string run = scratch.path() / "run";
    const std::string file = scratch.path() / "plan.json";
    const Finished optimized = run_stowage({"optimize", cluster, "-o", run});
    ASSERT_EQ(optimized.status, 0) << optimized.err;
    EXPECT_THAT(optimized.out, Not(::testing::ContainsRegex("nan|inf|RMSE")));
    EXPECT_EQ(optimized.err.find("keep no worker") != std::string::npos, each.kept == 0);
    ASSERT_EQ(run_stowage({"choose", run, "-o", file}).status, 0);

    const auto plan = nlohmann::json::parse(contents_of(file));
    EXPECT_TRUE(plan["waves"].empty());
    EXPECT_EQ(plan["kept"].size(), each.kept);
    EXPECT_EQ(plan["notes"]["left_pending"].size(), each.pending);
    EXPECT_EQ(run_stowage({"verify", cluster, "--plan", file}).status, 0);
    EXPECT_THAT(run_stowage({"explain", run}).out, HasSubstr(each.explanation));
    EXPECT_EQ(run_stowage({"report", run, "-o", scratch.path() / "report.html"}).status, 0);
  }
}

}  // namespace
}  // namespace stowage::testing

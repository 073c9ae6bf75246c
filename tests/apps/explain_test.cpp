#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(ExplainCommand, AnswersForNodesPodsAndBlockersAndKeepsNamesPrintable) {
  const Scratch scratch;
  scratch.write("cluster/nodes.csv", "node,cpu\na\x1b[31m,8\nb,8\nc,8\n");
  scratch.write(
      "cluster/pods.csv",
      "pod,workload,node,cpu\nalone\x1b]0;x\a,,a\x1b[31m,1\nweb-1,web,b,1\nweb-2,web,c,1\nhuge,,,9\n");
  const std::string run = scratch.path() / "run";
  ASSERT_EQ(run_stowage({"optimize", scratch.path() / "cluster", "-o", run, "--evaluations", "8"}).status, 0);

  const std::string held = run_stowage({"explain", run, "--node", "a\x1b[31m"}).out;
  EXPECT_THAT(held, HasSubstr("cannot be released"));
  EXPECT_THAT(held, HasSubstr("--allow sole-replica"));
  EXPECT_THAT(held, Not(HasSubstr("\x1b")));
  const json kept = json::parse(run_stowage({"explain", run, "--id", "0", "--node", "b", "--json"}).out);
  EXPECT_EQ(kept["verdict"], "not-worth-it");
  EXPECT_EQ(kept["released_by"][0], 1);
  EXPECT_THAT(run_stowage({"explain", run, "--pod", "huge"}).out, HasSubstr("not enough cpu"));
  EXPECT_EQ(json::parse(
                run_stowage({"explain", run, "--id", "0", "--json"}).out)["blockers"][0]["variant"]["moves"],
            1);
  EXPECT_EQ(run_stowage({"explain", run, "--pod", "nobody"}).status, 2);
}

}  // namespace
}  // namespace stowage::testing

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class DrainCommand : public ::testing::Test {
 protected:
  Finished drain(Words words) const {
    words.insert(words.begin(), {"drain", cluster, "-o", plan});
    return run_stowage(words);
  }

  json drained(Words words, int status = 0) const {
    words.emplace_back("--json");
    const Finished done = drain(words);
    EXPECT_EQ(done.status, status) << done.err;
    EXPECT_EQ(run_stowage({"verify", cluster, "--plan", plan}).status, 0);
    return json::parse(done.out);
  }

  Scratch scratch;
  std::string cluster = example("ordinary.yaml");
  std::string plan = scratch.path() / "plan.json";
};

TEST_F(DrainCommand, MovesOnlyTheNodesOwnPodsWhereThereIsRoom) {
  const json found = drained({"--node", "node-2", "--profile", "production"});
  EXPECT_EQ(found["released"], json({"node-2"}));
  EXPECT_EQ(found["moves"], 2);
  EXPECT_GE(found["start_first_moves"], 1);
  EXPECT_EQ(found["exposure"]["outages"], 0);
  for (const json& step : found["steps"]) EXPECT_EQ(step["from"], "node-2");
  EXPECT_EQ(json::parse(contents_of(plan))["format"], "stowage.plan/2");

  const std::string text = drain({"--node", "node-2", "--profile", "production"}).out;
  for (const char* phrase : {"empties node-2, with 2 moves", "starts first", "No workload goes down"})
    EXPECT_THAT(text, HasSubstr(phrase));
}

TEST_F(DrainCommand, NamesTheWorkloadsThatGoDown) {
  EXPECT_EQ(drained({"--node", "node-2", "--allow", "sole-replica"})["outages"],
            json({"shop/Deployment/login"}));
  EXPECT_EQ(json::parse(contents_of(plan))["format"], "stowage.plan/1");
}

TEST_F(DrainCommand, WritesTheSafePartAndSaysWhatWouldFreeTheRest) {
  const json found = drained({"--node", "node-7", "--node", "node-9"}, 1);
  EXPECT_EQ(json::parse(contents_of(plan))["release"], json({"node-9"}));
  ASSERT_EQ(found["kept"].size(), 1);
  EXPECT_EQ(found["kept"][0]["node"], "node-7");
  EXPECT_EQ(found["kept"][0]["causes"][0]["pod"], "shop/cache-1");
  EXPECT_THAT(drain({"--node", "node-7"}).out, HasSubstr("--allow empty-dir"));
  EXPECT_EQ(drained({"--node", "node-7", "--allow", "empty-dir"})["kept"].size(), 0);
}

TEST_F(DrainCommand, SaysWhichPodsMoveToMakeRoom) {
  scratch.write("tight/nodes.csv", "node,cpu\na,8\nb,8\nc,8\n");
  scratch.write("tight/pods.csv", "pod,workload,node,cpu\nbig,big,a,7\nweb-1,web,b,3\nweb-2,web,c,3\n");
  cluster = scratch.path() / "tight";
  const json steps = drained({"--node", "a", "--allow", "sole-replica"})["steps"];
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[0]["makes_room"], true);
  EXPECT_EQ(steps[1]["pod"], "big");
  EXPECT_EQ(steps[1]["makes_room"], false);
  EXPECT_THAT(drain({"--node", "a", "--allow", "sole-replica"}).out, HasSubstr("to make room"));

  const json found = drained({"--node", "a", "--node", "b", "--allow", "sole-replica"}, 1);
  ASSERT_EQ(found["kept"].size(), 1);
  EXPECT_THAT(found["kept"][0]["causes"][0]["remedy"].get<std::string>(), HasSubstr("add a node"));
}

TEST_F(DrainCommand, TakesNodesListedRepeatedOrAsKubectlNamesThem) {
  const json both = {"node-2", "node-9"};
  EXPECT_EQ(drained({"--node", "node-9", "node/node-2", "--allow", "start-first"})["emptied"], both);
  EXPECT_EQ(drained({"--node=node-2", "--node", "node-9", "node-2", "--allow", "start-first"})["nodes"],
            both);
  EXPECT_EQ(run_stowage({"drain", "--node", "node-9", cluster}).status, 0);
}

TEST_F(DrainCommand, RefusesAnUnknownNodeAndWritesNothing) {
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"--node", "nod-3"}, "did you mean \"node-3\"?"},
      {{"--node", "node-9", "elsewhere"}, "it has node-1, node-2"},
      {{"--node", "node-2,node-3"}, "put spaces between several"},
      {{}, "--node NODE"}};
  for (const auto& [words, message] : cases) {
    const Finished done = drain(words);
    EXPECT_EQ(done.status, 2) << message;
    EXPECT_THAT(done.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(plan));
}

}  // namespace
}  // namespace stowage::testing

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// What a plan records of the settings that a profile bears on.
nlohmann::json recorded_under(const std::string& snapshot, Words options) {
  options.insert(options.begin(), {"rebalance", snapshot, "-o", "-"});
  const Finished done = run_stowage(options);
  EXPECT_NE(done.status, 2) << done.err;
  const nlohmann::json all = nlohmann::json::parse(done.out).at("settings");
  nlohmann::json some;
  for (const char* key : {"allow", "survive", "waves", "live_migration"}) {
    if (all.contains(key)) some[key] = all[key];
  }
  return some;
}

TEST(SettingsOptions, FlagsOverrideTheConfigAndThatTheProfile) {
  const Scratch scratch;
  const std::string own = scratch.write("own.yaml", "{survive: zone, waves: {moves: 4}, allow: start-first}");
  const std::string named = scratch.write("named.yaml", "profile: production");
  const std::string ten = R"("waves": {"moves": 10, "moves_per_node": 0})";
  const std::string four = R"("waves": {"moves": 4, "moves_per_node": 0})";
  const std::vector<std::pair<Words, std::string>> cases = {
      {{}, R"("allow": [])"},
      {{"--allow", "empty-dir,start-first", "--survive", "node"},
       R"("allow": ["start-first", "empty-dir"], "survive": "node")"},
      {{"--profile", "production"}, R"("allow": ["start-first", "empty-dir"], "survive": "node", )" + ten},
      {{"--config", named, "--survive", "none", "--allow", "job"},
       R"("allow": ["start-first", "job", "empty-dir"], )" + ten},
      {{"--config", named, "--profile", "none"}, R"("allow": [])"},
      {{"--config", own, "--profile", "production"},
       R"("allow": ["start-first"], "survive": "zone", )" + four},
      {{"--survive", "node", "--config", own}, R"("allow": ["start-first"], "survive": "node", )" + four}};
  for (const auto& [options, expected] : cases) {
    EXPECT_EQ(recorded_under(example(), options), nlohmann::json::parse("{" + expected + "}"))
        << ::testing::PrintToString(options);
  }
  const auto for_vms = nlohmann::json::parse(R"({"allow": ["sole-replica"], "survive": "node",
      "waves": {"moves": 10, "moves_per_node": 2}, "live_migration": true})");
  EXPECT_EQ(recorded_under(example("csv"), {"--profile", "production"}), for_vms);
  EXPECT_EQ(recorded_under(example("csv"), {"--config", named}), for_vms);
}

TEST(SettingsOptions, RefuseWhatCannotBeMeant) {
  const Scratch scratch;
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"--profile", "prod"}, R"(--profile: "prod" is not known; expected one of none, production)"},
      {{"--survive", "nodes"}, R"(--survive: "nodes" is not known; did you mean "node"?)"},
      {{"--config", scratch.write("c.yaml", "live_migration: true")}, "is for a CSV cluster of VMs"}};
  for (auto [words, message] : cases) {
    words.insert(words.begin(), {"inspect", example()});
    const Finished refused = run_stowage(words);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
}

TEST(SettingsOptions, SayWhenStartingFirstLacksTheDeployments) {
  const Scratch scratch;
  const std::string pods = scratch.write("pods.yaml", R"(
kind: Pod
metadata:
  name: lone-5d9-a
  labels: {pod-template-hash: 5d9}
  ownerReferences: [{kind: ReplicaSet, name: lone-5d9, controller: true}]
spec: {containers: [{name: main}]}
)");
  const std::string deployment =
      scratch.write("more.yaml", "{kind: Deployment, metadata: {name: lone}, spec: {}}");
  const auto warns = HasSubstr("lacks the Deployment of 1 pod");
  EXPECT_THAT(run_stowage({"inspect", example(), pods, "--profile", "production"}).err, warns);
  EXPECT_THAT(run_stowage({"inspect", example(), pods, deployment, "--profile", "production"}).err,
              Not(warns));
  EXPECT_THAT(run_stowage({"inspect", example(), pods}).err, Not(warns));
}

}  // namespace
}  // namespace stowage::testing

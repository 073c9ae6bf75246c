#include <regex>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

class Availability : public ::testing::Test {
 protected:
  std::string optimize(Words words) const {
    words.insert(words.begin(), {"optimize", cluster, "-o", run, "--overwrite", "--evaluations", "16"});
    const Finished done = run_stowage(words);
    EXPECT_EQ(done.status, 0) << done.err;
    return done.out;
  }

  json summary(Words words) const {
    words.emplace_back("--json");
    return json::parse(optimize(words));
  }

  std::string choose_cheapest() const {
    return run_stowage({"choose", run, "--strategy", "cheapest", "-o", plan}).out;
  }

  Scratch scratch;
  std::string cluster = example("ordinary.yaml");
  std::string run = scratch.path() / "run";
  std::string plan = scratch.path() / "plan.json";
};

TEST_F(Availability, TheMenuForScriptsAgreesWithTheRunAndItsPlans) {
  const json found = summary({"--profile", "production"});
  const json listed = json::parse(run_stowage({"plans", run, "--json"}).out);
  EXPECT_EQ(found["run"], run);
  EXPECT_EQ(found["verified_plans"], listed.size() - 1);
  EXPECT_EQ(found["profile_prospect"], nullptr);
  EXPECT_EQ(found["menu"][0]["id"], 0);
  for (const json& entry : found["menu"]) {
    for (const auto& [key, value] : listed[entry["id"].get<int>()].items())
      EXPECT_EQ(entry[key], value) << key;
    EXPECT_EQ(entry["exposure"]["outages"], 0);
    EXPECT_EQ(entry["exposure"]["node"]["pods"], 0);
  }
  const json& cheapest = found["menu"][1];
  EXPECT_GT(cheapest["saved"], 0.4);

  EXPECT_THAT(choose_cheapest(), HasSubstr("No workload goes down"));
  const json written = json::parse(contents_of(plan));
  int first = 0;
  for (const json& wave : written["waves"]) {
    for (const json& move : wave) first += move.value("start_first", false) ? 1 : 0;
  }
  EXPECT_GT(first, 0);
  EXPECT_EQ(cheapest["start_first_moves"], first);
  EXPECT_LE(widest_line(run_stowage({"plans", run}).out), 110);
}

TEST_F(Availability, ChooseAndVerifyNameOutagesWhateverThePlanClaims) {
  optimize({"--allow", "sole-replica,empty-dir"});
  const std::string chosen = choose_cheapest();
  json written = json::parse(contents_of(plan));
  const json outages = written["notes"]["outages"];
  ASSERT_FALSE(outages.empty());
  written.erase("notes");
  const std::string verified =
      run_stowage({"verify", cluster, "--plan", scratch.write("bare.json", written.dump())}).out;
  for (const std::string& text : {chosen, verified}) {
    for (const json& name : outages) EXPECT_THAT(text, HasSubstr(name.get<std::string>()));
    EXPECT_THAT(text, HasSubstr("would strand"));
  }
}

TEST_F(Availability, ADefaultRunSaysWhatTheProfileWouldSave) {
  EXPECT_THAT(optimize({}), HasSubstr("`--profile production` would save at least"));
  const json plain = summary({});
  EXPECT_GE(plain["profile_prospect"]["saved"], 2 * plain["menu"][1]["saved"].get<double>());
  EXPECT_EQ(plain["lacks_deployments"], false);
  EXPECT_LE(summary({"--profile", "production"})["menu"][1]["price"], plain["profile_prospect"]["price"]);
  EXPECT_THAT(optimize({"--profile", "production"}), Not(HasSubstr("Holds block")));
}

TEST_F(Availability, ASnapshotWithoutDeploymentsIsPointedOut) {
  const std::regex deployment("- apiVersion: apps/v1\n(  .*\n){3}");
  cluster = scratch.write("old.yaml", std::regex_replace(contents_of(cluster), deployment, ""));
  EXPECT_EQ(summary({})["lacks_deployments"], true);
  EXPECT_THAT(optimize({"--profile", "production"}), HasSubstr("stowage snapshot"));
}

TEST_F(Availability, InspectSaysWhatALossWouldStrandAndWhoIsExcused) {
  scratch.write("vms/nodes.csv", "node,zone,cpu\nbig,east,16\nsmall,west,4\n");
  scratch.write("vms/pods.csv", "pod,workload,node,cpu\nhuge,huge,big,8\ntiny,tiny,small,1\n");
  cluster = scratch.path() / "vms";
  const json found = json::parse(run_stowage({"inspect", cluster, "--json"}).out);
  EXPECT_EQ(found["exposure"]["node"], json({{"pods", 1}, {"lost", "big"}, {"examples", {"huge"}}}));
  EXPECT_EQ(found["exposure"]["zone"]["lost"], "east");
  EXPECT_THAT(run_stowage({"inspect", cluster, "--survive", "node"}).out, HasSubstr("today either: huge."));
  EXPECT_EQ(summary({"--survive", "node"})["excused"], json({"huge"}));
}

TEST_F(Availability, RecoverSaysWhatGoesDown) {
  const Words words = {"recover", cluster, "--node", "node-2", "--allow", "sole-replica", "--json"};
  const json found = json::parse(run_stowage(words).out);
  EXPECT_EQ(found["outages"], json({"shop/Deployment/login"}));
  EXPECT_EQ(found["exposure"]["node"]["pods"], 0);
}

TEST_F(Availability, ARunOfTheFirstReleaseClaimsNothing) {
  run = source_path("tests/apps/release_0_1/run");
  EXPECT_EQ(json::parse(run_stowage({"plans", run, "--json"}).out)[1]["exposure"], nullptr);
  const std::string chosen = choose_cheapest();
  EXPECT_THAT(chosen, HasSubstr("Chose plan"));
  EXPECT_THAT(chosen, Not(HasSubstr("No workload goes down")));
  EXPECT_THAT(chosen, Not(HasSubstr("Afterwards")));
}

}  // namespace
}  // namespace stowage::testing

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class FleetCommands : public ::testing::Test {
 protected:
  Finished run(Words words) const {
    words.insert(words.end(),
                 {"--cluster", "small=" + example("csv"), "--cluster", "mixed=" + example("mixed-arch")});
    return run_stowage(words);
  }

  Scratch scratch;
};

TEST_F(FleetCommands, DispatchSaysWhereEachJobGoesAndWritesPlansThatVerify) {
  const auto jobs = scratch.write("jobs.csv",
                                  "name,replicas,cpu,merge,artifacts,region,weights\n"
                                  "a,1,0.5,yes,x.jar,,\nb,1,0.5,yes,y.jar,,\nhuge,1,900,,,,\nnear,1,0.1,,,"
                                  "north,\nsplit,3,0.1,,,,small=1 mixed=2\n");
  const Finished done = run({"dispatch", "--jobs", jobs, "--cluster-label", "small=region=north", "--json",
                             "-o", scratch.path() / "plans"});
  ASSERT_EQ(done.status, 0) << done.err;
  const json entries = json::parse(done.out);
  ASSERT_EQ(entries.size(), 6);
  EXPECT_EQ(entries[1]["submission"], "a-and-1");
  EXPECT_EQ(entries[1]["artifacts"], json({"x.jar", "y.jar"}));
  EXPECT_EQ(entries[2]["cluster"], nullptr);
  EXPECT_EQ(entries[2]["clusters"][0]["dropped_by"], "capacity");
  EXPECT_EQ(entries[3]["cluster"], "small");
  EXPECT_EQ(entries[4]["replicas"], 2);
  EXPECT_EQ(run_stowage({"verify", example("csv"), "--plan", scratch.path() / "plans/small.json"}).status, 0);
  EXPECT_THAT(run({"dispatch", "--jobs", jobs, "--slots", "4"}).out, HasSubstr("blocked until"));
  EXPECT_THAT(run({"dispatch", "--jobs", jobs, "--strategy", "most-rom"}).err, HasSubstr("did you mean"));
}

TEST_F(FleetCommands, DispatchLosesNoJobToANameAndCatchesSlips) {
  const auto alike = scratch.write("jobs.csv",
                                   "name,namespace,cpu,merge,clusters\na,,0.1,yes,\nb,,0.1,yes,\na-and-1,,0."
                                   "1,,\nx,one,0.1,,\nx,two,0.1,,mixed smal\n");
  const Finished done = run({"dispatch", "--jobs", alike, "--json"});
  for (const json& entry : json::parse(done.out)) EXPECT_EQ(entry["nodes"].size(), 1) << entry;
  EXPECT_THAT(done.err, HasSubstr("did you mean \"small\""));
  const auto job = [&](const std::string& annotation) {
    return scratch.write("job.yaml",
                         "apiVersion: batch/v1\nkind: Job\nmetadata: {name: j, annotations: {" + annotation +
                             "}}\nspec: {completions: 9, template: {spec: {containers: [{name: c}]}}}\n");
  };
  EXPECT_THAT(run({"dispatch", "--jobs", job("stowage/region: eu")}).err,
              HasSubstr("did you mean \"regions\""));
  EXPECT_THAT(run({"dispatch", "--jobs", job("stowage/divisible: 'true'")}).err,
              HasSubstr("cannot be divided"));
}

TEST_F(FleetCommands, OptimizePlansOnlyTheBestClusters) {
  const json ranked = json::parse(run({"clusters", "--json"}).out);
  EXPECT_GT(ranked[0]["room"], ranked[1]["room"]);
  const auto folder = scratch.path() / "runs";
  const Finished done = run({"optimize", "--best", "1", "--evaluations", "8", "-o", folder});
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(run_stowage({"plans", folder / ranked[0]["cluster"].get<std::string>()}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(folder / ranked[1]["cluster"].get<std::string>()));
}

TEST_F(FleetCommands, OptimizePrintsOneJsonDocumentForAllClusters) {
  const json found = json::parse(run({"optimize", "--evaluations", "8", "-o", scratch.path(), "--json"}).out);
  EXPECT_EQ(found["clusters"].size(), 2);
  EXPECT_EQ(found["runs"]["small"]["menu"][0]["nodes"], 5);
  EXPECT_EQ(found["runs"]["mixed"]["run"], (scratch.path() / "mixed").string());
}

}  // namespace
}  // namespace stowage::testing

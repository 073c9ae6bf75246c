#include <set>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

const Words model = {"--health-model", source_path("tests/formats/health/release_0_1.json")};

TEST(NodeFiles, ShapeAPlanThatVerifiesWithOrWithoutThem) {
  const Scratch scratch;
  const std::string run = scratch.path() / "run";
  const std::string plan = scratch.path() / "plan.json";
  const Words files = {"--signals",
                       scratch.write("s.csv",
                                     "node,faults_7d,heat\nbig-1,0,30\nbig-2,0,30\nsmall-1,0,30\nsmall-2,40,"
                                     "60\nsmall-3,0,30\nsmall-4,0,30\nsmall-6,0,30\nsmall-7,0,30\n"),
                       "--alerts",
                       scratch.write("a.csv", "node,alert,severity\nsmall-3,Fan,sev1\n"),
                       "--prices",
                       scratch.write("p.csv",
                                     "node,price\nbig-1,2\nbig-2,2\nsmall-1,1\nsmall-2,0\nsmall-3,0\nsmall-4,"
                                     "1\nsmall-5,1\nsmall-6,1\nsmall-7,1\n")};
  const Words config = {"--config", scratch.write("c.yaml", "health: {severities: {sev1: P0}}")};
  const Finished made =
      run_stowage(Words{"optimize", example(), "-o", run, "--evaluations", "12"} + files + model + config);
  ASSERT_EQ(made.status, 0) << made.err;
  EXPECT_THAT(made.out, Not(HasSubstr("prior")));
  EXPECT_EQ(json::parse(run_stowage({"plans", run, "--json"}).out)[0]["objectives"]["resource"], 9);
  ASSERT_EQ(run_stowage({"choose", run, "--strategy", "gentlest", "-o", plan}).status, 0);

  // They cost nothing to keep, so only their health can be why their pods leave.
  std::set<json> sources;
  const json written = json::parse(contents_of(plan));
  for (const json& wave : written["waves"]) {
    for (const json& move : wave) sources.insert(move["from"]);
  }
  EXPECT_TRUE(sources.contains("small-2") && sources.contains("small-3"));

  const Finished with = run_stowage(Words{"verify", example(), "--plan", plan} + files);
  EXPECT_EQ(with.status, 0);
  EXPECT_THAT(with.err, Not(AnyOf(HasSubstr("another snapshot"), HasSubstr("typical"), HasSubstr("sev1"))));
  const Finished without = run_stowage({"verify", example(), "--plan", plan});
  EXPECT_EQ(without.status, 0);
  EXPECT_THAT(without.err, AllOf(HasSubstr("--alerts or --prices, give the same files"),
                                 HasSubstr("--signals gives no faults_7d, heat")));
}

TEST(NodeFiles, AModelAndItsSignalsGoTogether) {
  const Finished alone = run_stowage(Words{"inspect", example()} + model);
  EXPECT_EQ(alone.status, 2);
  EXPECT_THAT(alone.err, HasSubstr("with --signals"));
  const Scratch scratch;
  const Finished unread =
      run_stowage({"inspect", example(), "--signals", scratch.write("s.csv", "node,heat\nbig-1,90\n")});
  EXPECT_EQ(unread.status, 2);
  EXPECT_THAT(unread.err, HasSubstr("with --health-model"));
}

TEST(NodeFiles, TheClustersOwnAlertsGradeIt) {
  const Scratch scratch;
  const auto inspect = [&](const std::string& alert) {
    const std::string file = scratch.write("a.csv", "node,alert,severity\n," + alert + ",critical\n");
    return json::parse(run_stowage({"inspect", example("csv"), "--json", "--alerts", file}).out);
  };
  EXPECT_EQ(inspect("Watchdog")["grade"], "healthy");
  const json down = inspect("ApiDown");
  EXPECT_EQ(down["grade"], "fatal");
  EXPECT_EQ(down["alerts"], json::array({"ApiDown"}));
}

}  // namespace
}  // namespace stowage::testing

// The folder release_0_1 holds what that release's commands wrote, and the snapshot that they read. Users
// keep such files, so these must never be changed or made anew.
#include <bit>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;

std::string stored(const std::string& name) { return source_path("tests/apps/release_0_1/" + name); }

/// Fails if `now` has lost or changed anything of `then`. It may have more.
void expect_nothing_lost(const std::string& then, const std::string& now) {
  for (const auto& change : nlohmann::json::diff(nlohmann::json::parse(then), nlohmann::json::parse(now))) {
    EXPECT_EQ(change["op"], "add") << change;
  }
}

TEST(Release01, ItsPlansStillVerify) {
  for (const char* plan : {"plan.json", "placement.json"}) {
    const Finished verified = run_stowage({"verify", stored("cluster.yaml.gz"), "--plan", stored(plan)});
    EXPECT_EQ(verified.status, 0) << verified.out;
    EXPECT_EQ(verified.err, "") << plan;
  }
}

TEST(Release01, ItsRunGivesTheSamePlanAndCanBeExplained) {
  if (std::endian::native != std::endian::little || sizeof(long) != 8) GTEST_SKIP() << "archives are native";
  expect_nothing_lost(contents_of(stored("plan.json")),
                      run_stowage({"choose", stored("run"), "--strategy", "weekend", "-o", "-"}).out);
  EXPECT_THAT(run_stowage({"explain", stored("run")}).out, HasSubstr(" keeps "));
  EXPECT_THAT(run_stowage({"report", stored("run"), "-o", "-"}).out, HasSubstr("</html>"));
}

TEST(Release01, ItsConfigAndHealthModelGiveTheSameSettings) {
  const Scratch scratch;
  const std::string run = scratch.path() / "run";
  const Finished optimized =
      run_stowage({"optimize", stored("cluster.yaml.gz"), "--config", stored("config.yaml"), "--health-model",
                   stored("health.json"), "-o", run});
  ASSERT_EQ(optimized.status, 0) << optimized.err;
  const auto settings_in = [](const std::string& plan) {
    return nlohmann::json::parse(plan).at("settings").dump();
  };
  expect_nothing_lost(settings_in(contents_of(stored("plan.json"))),
                      settings_in(run_stowage({"choose", run, "-o", "-"}).out));
}

}  // namespace
}  // namespace stowage::testing

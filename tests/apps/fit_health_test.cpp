#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

/// Holds the command to statsmodels' fit of a public data set, and returns what it says of the held-out rows.
json fit_as_statsmodels_does(const std::string& set, const std::string& split) {
  const Finished done = run_stowage(
      {"fit-health", shared_path("data/health/" + set + ".csv"), "--log1p", "--split", split, "--json"});
  const json fit = json::parse(done.out);
  std::map<std::string, json> terms = {{"const", fit["intercept"]}};
  for (const json& term : fit["terms"]) terms[term["signal"]] = term;

  std::string reference = contents_of(shared_path("data/health/" + set + "-coefficients.csv"));
  std::ranges::replace(reference, ',', ' ');
  std::istringstream rows(reference.substr(reference.find('\n')));
  std::string name;
  for (double coefficient = 0, error = 0; rows >> name >> coefficient >> error; terms.erase(name)) {
    EXPECT_NEAR(terms.at(name)["coefficient"], coefficient, 1e-6) << name;
    EXPECT_NEAR(terms.at(name)["standard_error"], error, 1e-6) << name;
  }
  EXPECT_TRUE(terms.empty());
  return fit["held_out"];
}

TEST(FitHealthCommand, MatchesStatsmodelsOnBackblazeDisks) {
  SKIP_WITHOUT_SHARED();
  const json held_out = fit_as_statsmodels_does("disks", "2013-05-01");
  EXPECT_NEAR(held_out["auc"], 0.8575, 5e-5);
  EXPECT_EQ(held_out["near_chance"], false);
}

TEST(FitHealthCommand, MatchesStatsmodelsOnGpuServers) {
  SKIP_WITHOUT_SHARED();
  const json held_out = fit_as_statsmodels_does("gpu-servers", "210");
  EXPECT_NEAR(held_out["auc"], 0.582, 5e-4);
  EXPECT_EQ(held_out["near_chance"], true);
}

/// Ten days of 100 nodes. A tenth have a fault, and half of those fail; so do a few others. `noise` tells
/// nothing.
std::string history() {
  std::string text = "node,day,failed,faults,noise\n";
  for (int day = 1; day <= 10; ++day) {
    for (int node = 0; node < 100; ++node) {
      text += fmt::format("{},{},{:d},{:d},{}\n", node, day, node < 5 || node > 97, node < 10, node % 2);
    }
  }
  return text;
}

TEST(FitHealthCommand, WritesAModelThatInspectUses) {
  const Scratch scratch;
  const std::string model = scratch.path() / "model.json";
  const Finished fitted =
      run_stowage({"fit-health", scratch.write("h.csv", history()), "--ignore", "noise", "-o", model});
  for (const char* phrase : {"700 rows with 49 failures, before day 8", "Not used as signals: node, noise",
                             "odds ratio", "44.00", "AUC 0.8303", "Calibration"}) {
    EXPECT_THAT(fitted.out, HasSubstr(phrase));
  }
  EXPECT_THAT(fitted.out, Not(HasSubstr("little better than chance")));
  EXPECT_LE(widest_line(fitted.out), 110);

  const Finished used = run_stowage({"inspect", example(), "--health-model", model, "--signals",
                                     scratch.write("s.csv", "node,faults\nbig-1,2\nbig-2,0\n")});
  EXPECT_THAT(used.out, ::testing::ContainsRegex("big-1 +fatal +0.022 +faults=2"));
  EXPECT_THAT(used.out, Not(HasSubstr("prior")));
  EXPECT_THAT(used.err, HasSubstr("no faults for 6 of 9 nodes"));
}

TEST(FitHealthCommand, SaysWhenAModelIsLittleBetterThanChance) {
  const Scratch scratch;
  const std::string model = scratch.path() / "model.json";
  const Finished fitted =
      run_stowage({"fit-health", scratch.write("h.csv", history()), "--features", "noise", "-o", model});
  EXPECT_THAT(fitted.out, HasSubstr("little better than chance"));
  const Finished used = run_stowage({"inspect", example(), "--health-model", model, "--signals",
                                     scratch.write("s.csv", "node,noise\nbig-1,1\n")});
  EXPECT_THAT(used.err, HasSubstr("little better than chance"));
}

TEST(FitHealthCommand, SaysWhenNothingWasHeldOut) {
  const Scratch scratch;
  const std::string file = scratch.write("h.csv", history());
  EXPECT_THAT(run_stowage({"fit-health", file, "--split", "11"}).out, HasSubstr("No rows were held out"));
  const Finished refused = run_stowage({"fit-health", file, "--l2", "strong"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr(R"(--l2: "strong" is not a number)"));
}

}  // namespace
}  // namespace stowage::testing

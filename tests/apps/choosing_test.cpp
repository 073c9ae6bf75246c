#include <bit>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class Choosing : public ::testing::Test {
 protected:
  std::string optimize(Words words) const {
    words.insert(words.begin(), {"optimize", "-o", run, "--evaluations", "16"});
    const Finished done = run_stowage(words);
    EXPECT_EQ(done.status, 0) << done.err;
    return done.out;
  }

  /// The plan goes to `out`, and all else to `err`.
  Finished choose(Words words) const {
    words.insert(words.begin(), {"choose", run, "-o", "-"});
    return run_stowage(words);
  }

  double score(const char* objective, Words words) const {
    return json::parse(choose(std::move(words)).out)["objectives"][objective];
  }

  Scratch scratch;
  std::string run = scratch.path() / "run";
};

TEST_F(Choosing, AConfigsLimitsHoldUntilAnOptionLiftsThem) {
  const std::string config =
      scratch.write("c.yaml", "profile: production\nchoose: {strategy: cheapest, limits: {quality: today}}");
  EXPECT_THAT(optimize({example("ordinary.yaml"), "--config", config}),
              HasSubstr("within the limits quality=today"));
  EXPECT_GE(score("quality", {}), score("quality", {"--id", "0"}));
  EXPECT_EQ(score("resource", {}), 30);
  EXPECT_EQ(score("resource", {"--weights", "resource=1"}), 30);
  EXPECT_EQ(score("resource", {"--limit", "quality=none"}), 24);
  EXPECT_EQ(score("resource", {"--config", scratch.write("d.yaml", "choose: {limits: quality=0}")}), 24);
  EXPECT_EQ(score("resource", {"--id", "1"}), 24);
  EXPECT_THAT(choose({"--id", "1", "--limit", "resource=20"}).err,
              HasSubstr("plan 1 has resource 24, which is 4 over the limit of 20"));
  EXPECT_EQ(choose({"--max-moves", "1", "--limit", "moves=2"}).status, 2);
}

TEST_F(Choosing, SaysWhichLimitStoodInTheWayAndWhatDutiesAreLeft) {
  optimize({example()});
  for (const char* strategy : {"balanced", "steady"}) {
    const Finished done =
        choose({"--strategy", strategy, "--limit", "resource=today-99%", "--limit", "loss=1000"});
    EXPECT_EQ(done.status, 0);
    EXPECT_EQ(done.out, choose({"--id", "0"}).out);
    EXPECT_THAT(done.err, HasSubstr("the nearest is plan 1, with resource "));
    EXPECT_THAT(done.err, HasSubstr("(today-99%)"));
    EXPECT_THAT(done.err, HasSubstr("duties undone"));
  }
}

TEST_F(Choosing, TheProfileChoosesSteadilyAtRatesThatAConfigCanSet) {
  const json printed = json::parse(optimize({example("ordinary.yaml"), "--profile", "production", "--json"}));
  EXPECT_EQ(printed["default_strategy"], "steady");
  EXPECT_THAT(printed["menu"].dump(), HasSubstr("\"steady\""));
  EXPECT_THAT(choose({}).err, HasSubstr("by the strategy steady"));
  EXPECT_LE(score("resource", {}), 30);
  EXPECT_THAT(run_stowage({"explain", run}).out, HasSubstr("That is the steady plan"));

  const Finished dear = choose({"--config", scratch.write("c.yaml", "choose: {steady: {move: 123}}")});
  EXPECT_EQ(dear.out, choose({"--id", "0"}).out);
  EXPECT_THAT(dear.err, ::testing::ContainsRegex("a move +123 "));
  EXPECT_THAT(dear.err, ::testing::Not(HasSubstr("warning")));
}

TEST_F(Choosing, ARunMayStartFromTheOneThatItReplacesAndShowsItsBoundOnMoves) {
  const json cold = json::parse(
      run_stowage({"optimize", example("ordinary.yaml"), "--profile", "production", "--json", "-o", run})
          .out);
  const double cheapest = score("resource", {"--id", "1"});
  const Finished warm = run_stowage({"optimize", example("ordinary.yaml"), "--profile", "production",
                                     "--json", "-o", run, "--overwrite", "--start-from", run});
  ASSERT_EQ(warm.status, 0) << warm.err;
  EXPECT_GT(cold["evaluations"], 0);
  EXPECT_EQ(json::parse(warm.out)["evaluations"], 0);
  EXPECT_THAT(warm.out, HasSubstr("least_moves"));
  EXPECT_LE(score("resource", {"--id", "1"}), cheapest);
  const Finished lost =
      run_stowage({"optimize", example(), "-o", run, "--overwrite", "--start-from", "nowhere"});
  EXPECT_EQ(lost.status, 2);
  EXPECT_THAT(lost.err, HasSubstr("nowhere"));
}

TEST_F(Choosing, SteadyTakesARunOfRelease01) {
  if (std::endian::native != std::endian::little || sizeof(long) != 8) GTEST_SKIP() << "archives are native";
  run = source_path("tests/apps/release_0_1/run");
  EXPECT_THAT(choose({"--strategy", "steady"}).err, HasSubstr("by the strategy steady"));
  EXPECT_LT(score("resource", {"--strategy", "steady"}), score("resource", {"--id", "0"}));
}

}  // namespace
}  // namespace stowage::testing

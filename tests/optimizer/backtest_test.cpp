#include "optimizer/backtest.hpp"

#include <gmock/gmock.h>

#include "optimizer/choose.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/statistics/measured.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;

constexpr int known_hours = 7 * 24;

/// Eight pods, one on each node of 4 cores, use 2 cores for four hours a day and otherwise a tenth.
Backtest backtest_of(double growth, int cut_hour = known_hours, const Forecast& given = {}) {
  Snapshot snapshot = machines(8, 4, 8, 500);
  snapshot.forecast = given;
  Usage usage;
  for (int pod = 0; pod < 8; ++pod) {
    snapshot.pods[pod].node = snapshot.nodes[pod].name;
    usage.push_back(hourly(snapshot.pods[pod].name, known_hours + 48, [&](int hour) {
      return (hour % 24 < 4 ? 2000 : 100) * (hour < known_hours ? 1 : growth);
    }));
  }
  const Settings settings{.allow = {{Hold::sole_replica}}, .search = {.evaluations = 8, .effort = 0.2}};
  return backtest(snapshot, usage, settings,
                  {.cut = first_hour + cut_hour * 3600, .choices = {strategies_of(settings).at("cheapest")}});
}

TEST(Backtest, SetsThePlanBesideDoingNothingAndPackingByTheMean) {
  const Backtest result = backtest_of(1);
  EXPECT_EQ(result.nothing.overloads, (Overloads{8L * 48, 0, {{"cpu", 0}}, 0.5}));
  EXPECT_EQ(result.chosen[0].overloads, (Overloads{4L * 48, 0, {{"cpu", 0}}, 1}));
  EXPECT_EQ(result.by_mean.overloads, (Overloads{48, 8, {{"cpu", 8}}, 4}));
}

TEST(Backtest, LetsNothingAfterTheCutReachThePlan) {
  const Backtest calm = backtest_of(1);
  const Backtest busy = backtest_of(1.5, known_hours, {.workloads = {{"p0", {{"cpu", {3000}}}}}});
  EXPECT_EQ(busy.forecast.resources, calm.forecast.resources);
  EXPECT_EQ(busy.chosen[0].plan, calm.chosen[0].plan);
  EXPECT_EQ(busy.by_mean.plan, calm.by_mean.plan);
  EXPECT_EQ(busy.chosen[0].overloads.over, 4 * 8);
  EXPECT_THAT(busy.forecast.warnings, ::testing::ElementsAre(HasSubstr("the given forecast is left out")));
}

TEST(Backtest, RefusesACutOutsideTheUsage) {
  EXPECT_THAT(refusal_of([] { backtest_of(1, 0); }), HasSubstr("nothing to plan on"));
  EXPECT_THAT(refusal_of([] { backtest_of(1, known_hours + 48); }), HasSubstr("nothing to replay"));
}

}  // namespace
}  // namespace stowage::testing

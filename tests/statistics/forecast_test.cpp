#include "statistics/forecast/forecast.hpp"

#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"
#include "tests/statistics/measured.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;

constexpr int fortnight = 14 * 24;

class Forecasting : public ::testing::Test {
 protected:
  /// The first pod's curve.
  std::vector<Amount> forecast(const Usage& usage) {
    snapshot.forecast = given;
    report = forecast_usage(snapshot, usage, settings, Estimate::quantile);
    return curve(0);
  }

  std::vector<Amount> curve(int pod) const {
    const auto* amounts = snapshot.forecast.curve(snapshot.pods[pod], "cpu");
    return amounts != nullptr ? *amounts : std::vector<Amount>();
  }

  const SeriesReport& series() const { return report.resources.at(0).series.at(0); }

  Snapshot snapshot = machines(2, 8, 2, 1000);
  Forecast given;
  Settings settings;
  ForecastReport report;
  std::mt19937 random{1};
};

TEST_F(Forecasting, WarnsWhenOneLateSampleLeavesTheHistoryOut) {
  auto usage = hourly("p0", 96, [](int /*hour*/) { return 600.0; });
  usage.samples.push_back({usage.samples.back().time + Timestamp{365} * 24 * 3600, 200});
  forecast({usage});
  EXPECT_THAT(report.warnings, ::testing::Contains(HasSubstr("only 1 of 97 samples")));
}

TEST_F(Forecasting, RefusesMemoryOfAFewBytes) {
  auto usage = hourly("p0", 96, [](int /*hour*/) { return 2.0; });
  usage.resource = "memory";
  for (Node& node : snapshot.nodes) node.allocatable["memory"] = gibibyte;
  EXPECT_THROW(forecast({usage}), InputError);
}

TEST_F(Forecasting, FollowsADailyCycleThroughGaps) {
  // The history ends at 06:00, so the busy hours from 09:00 to 17:00 are periods 3 to 10.
  const auto load = forecast({hourly("p0", fortnight + 6, [&](int hour) {
    return hour % 7 == 3 ? -1 : (hour % 24 >= 9 && hour % 24 < 17 ? 2000 : 200) + 100 * draw(random);
  })});
  EXPECT_EQ(series().method, "daily");
  EXPECT_EQ(report.start, first_hour + (fortnight + 6) * 3600);
  ASSERT_EQ(load.size(), 24);
  for (int period = 0; period < 24; ++period)
    EXPECT_NEAR(load[period], period >= 3 && period <= 10 ? 2100 : 300, 60);
}

TEST_F(Forecasting, FollowsAWeeklyCycle) {
  const auto busy = [](int hour) { return hour / 24 % 7 < 5 ? 2000 : 100; };
  EXPECT_THAT(forecast({hourly("p0", 33 * 24, busy)}), Each(100));
  EXPECT_EQ(series().method, "weekly");
}

TEST_F(Forecasting, FindsNoCycleInNoise) {
  EXPECT_THAT(forecast({hourly("p0", fortnight, [&](int) { return 1000 * draw(random); })}),
              Each(AllOf(Ge(850), Le(1050))));
  EXPECT_THAT(series().method, ::testing::StartsWith("flat"));
  EXPECT_NEAR(series().score.coverage(), 0.95, 0.04);
}

TEST_F(Forecasting, KeepsUpWithGrowth) {
  const auto load = forecast({hourly("p0", fortnight, [](int hour) { return 10 * hour; })});
  EXPECT_EQ(series().method, "level");
  EXPECT_EQ(load.front(), 10 * fortnight);
  EXPECT_EQ(load.back(), 10 * (fortnight + 23));
}

TEST_F(Forecasting, ObeysItsSettingsOnIrregularSamples) {
  Series noise{{.name = "p0"}, "cpu"};
  for (Timestamp time = first_hour; time < first_hour + fortnight * 3600; time += 1800 + random() % 3600) {
    noise.samples.push_back({time, 1000 * draw(random)});
  }
  settings.forecast = {.periods = 5, .period_seconds = 1800, .quantile = 0.6};
  EXPECT_THAT(forecast({noise}), AllOf(::testing::SizeIs(5), Each(AllOf(Ge(450), Le(750)))));
}

TEST_F(Forecasting, TellsZeroFromMissing) {
  EXPECT_THAT(forecast({steady("p0", fortnight, 0)}), ::testing::ElementsAreArray(std::vector(24, 0)));
  EXPECT_THAT(curve(1), ElementsAre());
  EXPECT_EQ(report.resources[0].measured, 1);
  EXPECT_EQ(report.resources[0].on_requests, 1);

  EXPECT_EQ(forecast({steady("p0", 72, 700), steady("p1", fortnight, 1)}).at(0), 700);
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("the cpu usage of \"p0\" ends before")));
}

TEST_F(Forecasting, LeavesTheRequestOnlyAsHistoryGrows) {
  EXPECT_EQ(forecast({steady("p0", 1, 100)}).at(0), 1000);
  EXPECT_EQ(report.resources[0].cautious, 1);
  EXPECT_EQ(forecast({steady("p0", 1, 2000)}).at(0), 2500);
  EXPECT_NEAR(forecast({steady("p0", 12, 100)}).at(0), 575, 10);
  EXPECT_EQ(forecast({steady("p0", 24, 100)}).at(0), 100);
}

TEST_F(Forecasting, FollowsADeploymentAcrossReplicaSets) {
  snapshot.pods = {owned("web-5d9f8b7c64-bbbbb", "ReplicaSet/web-5d9f8b7c64", Controller::replica_set),
                   owned("web-66b7c8d9f4-ccccc", "ReplicaSet/web-66b7c8d9f4", Controller::replica_set)};
  EXPECT_EQ(
      forecast({steady("shop/web-7777777777-ddddd", 72, 300), steady("shop/web-7777777777-fffff", 72, 200)})
          .at(0),
      300);
  EXPECT_EQ(curve(1), curve(0));

  Series total = steady("shop/web", 72, 300);
  total.subject.kind = Subject::Kind::replicas;
  EXPECT_EQ(forecast({total}).at(0), 150);
}

TEST_F(Forecasting, KeepsAStatefulSetsPodsApart) {
  snapshot.pods.clear();
  for (const char* name : {"db-0", "db-1", "db-2"})
    snapshot.pods.push_back(owned(name, "StatefulSet/db", Controller::stateful_set));
  EXPECT_EQ(forecast({steady("shop/db-0", 72, 100), steady("shop/db-1", 72, 900)}).at(0), 100);
  EXPECT_EQ(curve(1).at(0), 900);
  EXPECT_EQ(curve(2).at(0), 900);
}

TEST_F(Forecasting, TakesWhatANodeUsesBeyondItsPodsForBackground) {
  forecast({steady("p0", 72, 300), steady("n0", 72, 1500), steady("n1", 72, 400)});
  EXPECT_THAT(snapshot.forecast.nodes.at("n0").at("cpu"), Each(1500 - 300 - 1000));
  EXPECT_THAT(snapshot.forecast.nodes.at("n1").at("cpu"), Each(400));
  forecast({steady("n0", 72, 1500)});
  EXPECT_THAT(snapshot.forecast.nodes.at("n0").at("cpu"), Each(0));
}

TEST_F(Forecasting, YieldsToAGivenForecast) {
  given = {.periods = 2, .workloads = {{"p0", {{"cpu", {7, 8}}}}}};
  EXPECT_THAT(forecast({steady("p0", 72, 300), steady("p1", 72, 400)}), ElementsAre(7, 8));
  EXPECT_THAT(curve(1), ElementsAre(400, 400));
  EXPECT_EQ(report.resources[0].given, 1);
}

TEST_F(Forecasting, SaysWhatItCannotUse) {
  forecast({steady("stranger", 72, 1)});
  EXPECT_TRUE(snapshot.forecast.empty());
  EXPECT_THAT(report.warnings,
              ElementsAre(HasSubstr("no pod, workload or node of the cluster: \"stranger\"")));
  EXPECT_THAT(refusal_of([&] { forecast({steady("p0", 72, 250'000)}); }),
              HasSubstr("no node has more than 8"));
}

}  // namespace
}  // namespace stowage::testing

#include <gtest/gtest.h>

#include "base/parallel.hpp"
#include "cluster/usage_span.hpp"
#include "statistics/forecast/forecast.hpp"
#include "tests/statistics/measured.hpp"

namespace stowage::testing {
namespace {

constexpr int pods = 120;
constexpr int known_hours = 14 * 24;
constexpr int hours = known_hours + 40 * 24;

/// Each pod bursts from 100 to 1000 in a share of the hours, together with the others of its team.
Usage bursts(const Snapshot& snapshot, int team, double share) {
  Usage usage;
  for (const Pod& pod : snapshot.pods) {
    std::mt19937 random(usage.size() / team);
    usage.push_back(hourly(pod.name, hours, [&](int) { return draw(random) < share ? 1000 : 100; }));
  }
  return usage;
}

struct Outcome {
  ResourceReport report;
  int pods_on_node = 0;
  double coverage = 0;  ///< Of a node that is filled with the first pods, in the hours that were not known.
};

Outcome fill_a_node(int team, double share) {
  Snapshot snapshot = machines(4, 16, pods, 1);
  const Usage usage = bursts(snapshot, team, share);
  Outcome outcome{
      forecast_usage(snapshot, usage_before(usage, first_hour + known_hours * 3600), {}).resources.at(0)};
  std::vector<Amount> load(24);
  std::vector<double> used(hours);
  for (int& pod = outcome.pods_on_node; pod < pods; ++pod) {
    std::ranges::transform(load, *snapshot.forecast.curve(snapshot.pods[pod], "cpu"), load.begin(),
                           std::plus());
    if (std::ranges::max(load) > 16'000) break;
    for (int hour = 0; hour < hours; ++hour) used[hour] += usage[pod].samples[hour].amount;
  }
  const auto fits =
      std::count_if(used.begin() + known_hours, used.end(), [](double sum) { return sum <= 16'000; });
  outcome.coverage = static_cast<double>(fits) / (hours - known_hours);
  return outcome;
}

TEST(Calibration, PacksIndependentPeaksTighterAndStillHolds) {
  const Outcome outcome = fill_a_node(1, 0.15);
  EXPECT_LT(outcome.report.load_share, 0.6);
  EXPECT_GT(outcome.pods_on_node, 28);
  EXPECT_GE(outcome.coverage, 0.95);
}

TEST(Calibration, GivesNothingAwayWhenNeighboursPeakTogether) {
  const Outcome outcome = fill_a_node(20, 0.15);
  EXPECT_GE(outcome.report.calibration.coincidence, 1);
  EXPECT_GE(outcome.coverage, 0.95);
}

TEST(Calibration, RaisesQuantilesThatMissRareBursts) {
  const Outcome outcome = fill_a_node(1, 0.02);
  EXPECT_LT(outcome.report.calibration.plain_coverage, 0.95);
  EXPECT_GT(outcome.report.load_share, 1);
  EXPECT_GE(outcome.coverage, 0.95);
}

TEST(Calibration, AssumesNothingOfAShortHistory) {
  Snapshot snapshot = machines(4, 16, pods, 1);
  const Usage usage = usage_before(bursts(snapshot, 1, 0.15), first_hour + 30 * 3600);
  const ResourceReport report = forecast_usage(snapshot, usage, {}).resources.at(0);
  EXPECT_EQ(report.calibration, Calibration{});
  EXPECT_EQ(report.load_share, 1);
}

TEST(Calibration, GivesTheSameOnAnyNumberOfThreads) {
  const auto forecast_on = [](int threads) {
    Snapshot snapshot = machines(4, 16, pods, 1);
    const Usage usage = bursts(snapshot, 2, 0.15);
    ForecastReport report;
    with_threads(threads, [&] { report = forecast_usage(snapshot, usage, {}); });
    return std::pair(snapshot.forecast, report);
  };
  EXPECT_EQ(forecast_on(1), forecast_on(2));
}

}  // namespace
}  // namespace stowage::testing

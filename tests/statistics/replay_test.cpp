#include "statistics/forecast/replay.hpp"

#include <gtest/gtest.h>

#include "tests/statistics/measured.hpp"

namespace stowage::testing {
namespace {

constexpr Timeline two_hours{first_hour, 3600, 2, 2};

Series half_hourly(const char* name, const std::vector<double>& amounts) {
  Series series{{.name = name}, "cpu"};
  for (const double amount : amounts)
    series.samples.push_back({first_hour + std::ssize(series.samples) * 1800, amount});
  return series;
}

TEST(UsageReplay, CountsOnlyPeaksThatCoincide) {
  const Snapshot snapshot = machines(3, 1, 2, 100);
  const Usage usage = {half_hourly("p0", {900, 100, 900, 900}), half_hourly("p1", {100, 900, 200, 300})};
  const UsageReplay replay(snapshot, usage, two_hours);
  EXPECT_EQ(replay.overloads({0, 0}, {true, true, false}), (Overloads{4, 1, {{"cpu", 1}}, 1.2}));
  EXPECT_EQ(replay.overloads({0, 1}, {true, true, false}).over, 0);
  EXPECT_EQ(replay.unmeasured_share(), 0);
}

TEST(UsageReplay, CarriesASampleForAPeriodAndThenCountsTheRequest) {
  const Snapshot snapshot = machines(1, 1, 2, 600);
  const Usage usage = {half_hourly("p0", {500, 500, 500, 500}), half_hourly("p1", {10})};
  const UsageReplay replay(snapshot, usage, two_hours);
  EXPECT_EQ(replay.overloads({0, 0}, {true}), (Overloads{2, 1, {{"cpu", 1}}, 1.1}));
  EXPECT_EQ(replay.unmeasured_share(), 0.25);
}

TEST(UsageReplay, LetsASuccessorStandInAndLeavesBackgroundBehind) {
  Snapshot snapshot = machines(2, 1, 0, 0);
  snapshot.pods = {owned("web-5d9f8b7c64-bbbbb", "ReplicaSet/web-5d9f8b7c64", Controller::replica_set)};
  const Usage usage = {half_hourly("shop/web-7777777777-ccccc", {300, 300, 600, 600}),
                       half_hourly("n1", {500, 500, 500, 500})};
  const UsageReplay replay(snapshot, usage, two_hours);
  EXPECT_EQ(replay.overloads({0}, {true, true}).worst, 0.6);
  EXPECT_EQ(replay.overloads({1}, {false, true}), (Overloads{2, 1, {{"cpu", 1}}, 1.1}));
}

}  // namespace
}  // namespace stowage::testing

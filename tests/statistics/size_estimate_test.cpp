#include "statistics/sizing/size_estimate.hpp"

#include <algorithm>
#include <functional>
#include <random>

#include <gtest/gtest.h>

#include "cluster/usage_span.hpp"

namespace stowage {
namespace {

constexpr Timestamp sizing_end = 100 * seconds_per_day;

Series fortnight_of(const std::function<double(int sample)>& use) {
  Series series;
  for (int at = 0; at < 14 * 288; ++at)
    series.samples.push_back({sizing_end - 14 * seconds_per_day + Timestamp{300} * at, use(at)});
  return series;
}

SizeEstimate cpu_estimate_of(const Series& series, double risk) {
  return estimate_size(std::array{Witness{&series}}, {"cpu", 1000, sizing_end, risk});
}

TEST(SizeEstimates, KeepToTheRiskOnDaysThatTheyHaveNotSeen) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    std::mt19937 random(seed);
    std::lognormal_distribution<double> noise(3 + 0.35 * seed, 0.1 * (1 + seed % 7));
    const Series series = fortnight_of([&](int) { return noise(random); });
    const SizeEstimate estimate = cpu_estimate_of(series, 0.05);
    EXPECT_TRUE(std::ranges::is_sorted(estimate.sizes));
    const double size = estimate.sizes.at(caution_for(std::array{&estimate}, 0.05).level);
    int over = 0;
    for (int at = 0; at < 10'000; ++at) over += noise(random) > size ? 1 : 0;
    EXPECT_LT(over, 650) << seed;
  }
}

TEST(SizeEstimates, TheBackTestSeesOnlyTheDaysBefore) {
  const SizeEstimate estimate =
      cpu_estimate_of(fortnight_of([](int at) { return at < 13 * 288 ? 500 : 2000; }), 0.05);
  EXPECT_EQ(estimate.days_tested, 7);
  EXPECT_EQ(estimate.days_over.back(), 1);
  EXPECT_GT(estimate.sizes.front(), 2000);
  // No caution would have helped, so none is added.
  EXPECT_EQ(caution_for(std::array{&estimate}, 0.05).level, 0);
}

TEST(SizeEstimates, MemoryFollowsTheLargestReplica) {
  const Series follower = fortnight_of([](int) { return gibibyte; });
  const Series leader = fortnight_of([](int) { return 9 * gibibyte; });
  std::vector<Witness> replicas(30, {&follower});
  replicas.push_back({&leader});
  EXPECT_GT(estimate_size(replicas, {"memory", 0, sizing_end, 0.1}).sizes.front(), 9 * gibibyte);
}

}  // namespace
}  // namespace stowage

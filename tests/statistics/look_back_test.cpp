#include "statistics/forecast/look_back.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/usage/windowed_reader.hpp"
#include "statistics/forecast/forecast.hpp"
#include "statistics/forecast/replay.hpp"
#include "tests/statistics/measured.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {
namespace {

/// 130 days of p0 to p7, which have two containers each, sampled at different times. p0 is gone after 20
/// days, and nothing was measured from day 120 to day 129.
class LookBack : public ::testing::TestWithParam<const char*> {
 protected:
  LookBack() {
    std::vector<double> totals(16);
    for (Timestamp time = first_hour; time < day(130); time += 1800) {
      for (int part = time < day(20) ? 0 : 2; part < 16 && (time < day(120) || time >= day(129)); ++part) {
        const double cores = 0.1 + 0.4 * draw(random);
        totals[part] = draw(random) < 0.01 ? 0 : totals[part] + 1800 * cores;
        rows.push_back(fmt::format("{},p{},c{},{:.4f}\n", time + part % 2 * 700, part / 2, part % 2,
                                   GetParam() == std::string("cpu_seconds") ? totals[part] : cores));
      }
    }
  }

  static Timestamp day(int number) { return first_hour + number * seconds_per_day; }

  Usage read(const std::optional<UsageWindow>& within) const {
    const UsageFile file{scratch.write(
        "usage.csv", fmt::format("time,pod,container,{}\n{}", GetParam(), fmt::join(rows, "")))};
    std::vector<std::string> warnings;
    return read_usage_within(within, snapshot, {}, {&file, 1}, warnings);
  }

  static std::size_t samples_in(const Usage& usage) {
    std::size_t samples = 0;
    for (const Series& series : usage) samples += series.samples.size();
    return samples;
  }

  std::pair<Forecast, ForecastReport> forecast_from(const Usage& usage) const {
    Snapshot own = snapshot;
    ForecastReport report = forecast_usage(own, usage, {});
    // This one counts the samples that it was given.
    std::erase_if(report.warnings, [](const std::string& each) { return each.starts_with("only "); });
    return {own.forecast, report};
  }

  Snapshot snapshot = machines(2, 4, 8, 1000);
  UsageWindow window{.history = look_back_of(snapshot, {})};
  std::vector<std::string> rows;
  std::mt19937 random{1};
  Scratch scratch;
};

TEST_P(LookBack, IsAllThatAForecastNeedsInAnyOrderOfRows) {
  const Usage whole = read(std::nullopt);
  const auto expected = forecast_from(whole);
  ASSERT_EQ(expected.second.resources.at(0).measured, 7);
  for (int order = 0; order < 3; ++order) {
    if (order == 1) std::ranges::reverse(rows);
    if (order == 2) std::ranges::shuffle(rows, random);
    const Usage kept = read(window);
    EXPECT_LT(samples_in(kept), samples_in(whole) / 4);
    EXPECT_TRUE(forecast_from(kept) == expected) << "order " << order;
  }
}

TEST_P(LookBack, CountsFromTheLastSampleBeforeABacktestsCut) {
  std::ranges::shuffle(rows, random);
  const Usage whole = read(std::nullopt);
  const auto check = [&](const Timeline& replayed) {
    const Usage kept = read(window);
    EXPECT_LT(samples_in(kept), samples_in(whole) / 3);
    EXPECT_EQ(span_of(kept)->first, span_of(whole)->first);
    EXPECT_EQ(span_of(kept)->last, span_of(whole)->last);
    EXPECT_TRUE(forecast_from(usage_before(kept, replayed.start)) ==
                forecast_from(usage_before(whole, replayed.start)));
    const auto overloads = [&](const Usage& usage) {
      return UsageReplay(snapshot, usage, replayed).overloads(std::vector(8, 0), {true, true});
    };
    EXPECT_GT(overloads(whole).over, 0);
    EXPECT_EQ(overloads(kept), overloads(whole));
  };
  window.held_out = 2 * seconds_per_day;
  check({.start = day(128), .periods = 48});
  window.cut = day(60);
  window.replay = 2 * seconds_per_day;
  check({.start = day(60), .periods = 48});
}

INSTANTIATE_TEST_SUITE_P(Usage, LookBack, ::testing::Values("cpu_cores", "cpu_seconds"));

}  // namespace
}  // namespace stowage::testing

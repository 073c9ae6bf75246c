#include "optimizer/search/proposal.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <string>

#include <gtest/gtest.h>

#include "base/parallel.hpp"
#include "optimizer/search/hypervolume.hpp"

namespace stowage {
namespace {

using Function = std::function<Sample(const Point&)>;

std::vector<Sample> sampled(const Function& function, int variables, int count) {
  std::vector<Sample> samples;
  for (const Point& x : latin_hypercube(variables, count, 1)) samples.push_back(function(x));
  return samples;
}

/// Twenty points of a Latin hypercube, then batches of eight.
std::vector<Sample> searched(const Function& function, int variables, int batches) {
  std::vector<Sample> samples = sampled(function, variables, 20);
  for (int batch = 0; batch < batches; ++batch) {
    for (const Point& x : propose(samples, 8, 1).points) samples.push_back(function(x));
  }
  return samples;
}

double bowl(std::span<const double> x) {
  double sum = 0;
  for (const double value : x) sum += (value - 0.3) * (value - 0.3);
  return sum;
}

/// Its front is the line from (0, 1) to (1, 0).
Sample trade_off(const Point& x) { return {x, {x[0], 1 - x[0] + 3 * bowl(std::span(x).subspan(1))}}; }

Sample awkward(const Point& x) {
  return {x,
          {7, 1 + 1e-9 * x[0], std::floor(3 * x[1]), std::sin(1e6 * x[2]), std::exp(30 * x[0]), -1e12 * x[0],
           x[2] > 0.95 ? 1.0 : 0.0}};
}

void expect_new_points(const std::vector<Sample>& samples, int batch) {
  const Proposal proposal = propose(samples, batch, 5);
  ASSERT_EQ(std::ssize(proposal.points), batch);
  std::set<Point> seen;
  for (const Sample& sample : samples) seen.insert(sample.x);
  for (const Point& x : proposal.points) {
    EXPECT_EQ(x.size(), samples[0].x.size());
    EXPECT_TRUE(std::ranges::all_of(x, [](double value) { return value >= 0 && value <= 1; }));
    EXPECT_TRUE(seen.insert(x).second);
  }
  EXPECT_EQ(proposal.accuracy.size(), samples[0].f.size());
  for (const Accuracy& accuracy : proposal.accuracy) {
    EXPECT_LE(std::abs(accuracy.correlation), 1);
    EXPECT_TRUE(std::isfinite(accuracy.rmse));
  }
}

TEST(LatinHypercube, PutsOnePointInEachSliceOfEachVariable) {
  const std::vector<Point> points = latin_hypercube(4, 25, 3);
  for (int j = 0; j < 4; ++j) {
    std::set<int> slices;
    for (const Point& x : points) slices.insert(static_cast<int>(std::floor(x[j] * 25)));
    EXPECT_EQ(slices.size(), 25);
    EXPECT_EQ(*slices.begin(), 0);
    EXPECT_EQ(*slices.rbegin(), 24);
  }
  EXPECT_EQ(points, latin_hypercube(4, 25, 3));
  EXPECT_NE(points, latin_hypercube(4, 25, 4));
  EXPECT_TRUE(latin_hypercube(4, 0, 3).empty());
}

TEST(Propose, AlwaysGivesAFullBatchOfNewPoints) {
  const std::map<std::string, Function> functions{
      {"awkward objectives", awkward},
      {"one objective, best in a corner", [](const Point& x) { return Sample{x, {x[0] + x[1] + x[2]}}; }},
      {"equal objectives", [](const Point& x) { return Sample{x, {x[0], x[0], x[0]}}; }},
      {"constant", [](const Point& x) { return Sample{x, {1, 2}}; }},
      {"no objectives", [](const Point& x) { return Sample{x, {}}; }},
      {"none usable", [](const Point& x) { return Sample{x, {x[0], x[1]}, false}; }},
      {"few usable", [](const Point& x) { return Sample{x, {x[0], x[1]}, x[2] < 0.1}; }},
      {"one point", [](const Point& x) { return Sample{{0, 1, 0.5}, {x[0], x[1]}}; }},
      {"huge and tiny",
       [](const Point& x) { return Sample{x, {1e-310 * x[0], x[1] > 0.8 ? 1e308 : -1e140 * x[2]}}; }},
      {"not finite", [](const Point& x) { return Sample{x, {x[0], std::log(std::floor(3 * x[1]))}}; }}};
  for (const auto& [name, function] : functions) {
    for (const int count : {1, 2, 3, 30}) {
      SCOPED_TRACE(name + ", " + std::to_string(count) + " samples");
      expect_new_points(sampled(function, 3, count), 10);
    }
    SCOPED_TRACE(name + ", after some batches");
    expect_new_points(searched(function, 3, 3), 10);
  }
}

TEST(Propose, FillsABatchLargerThanItsPopulation) { expect_new_points(sampled(trade_off, 1, 10), 300); }

TEST(Propose, GivesTheSameBytesOnAnyNumberOfThreads) {
  const std::vector<Sample> samples = sampled(awkward, 6, 45);
  const auto on = [&](int threads) {
    Proposal proposal;
    with_threads(threads, [&] { proposal = propose(samples, 8, 9); });
    return proposal;
  };
  const Proposal one = on(1);
  const Proposal two = on(2);
  EXPECT_EQ(one.points, two.points);
  for (std::size_t k = 0; k < one.accuracy.size(); ++k) EXPECT_EQ(one.accuracy[k].rmse, two.accuracy[k].rmse);
  EXPECT_NE(one.points, propose(samples, 8, 10).points);
}

TEST(Propose, ABatchOfZeroGivesTheAccuracyAlone) {
  const Proposal proposal = propose(sampled(trade_off, 3, 40), 0, 1);
  EXPECT_TRUE(proposal.points.empty());
  ASSERT_EQ(proposal.accuracy.size(), 2);
  EXPECT_GT(proposal.accuracy[1].correlation, 0.99);
  EXPECT_LT(proposal.accuracy[1].rmse, 0.05);
  EXPECT_TRUE(propose({}, 0, 1).accuracy.empty());
}

TEST(Propose, NeverReadsTheObjectivesOfAnUnusableSample) {
  std::vector<Sample> samples = sampled(trade_off, 3, 30);
  samples[0].usable = samples[7].usable = false;
  const Proposal before = propose(samples, 8, 1);
  samples[0].f.clear();
  samples[7].f = {-1e9, -1e9};
  EXPECT_EQ(propose(samples, 8, 1).points, before.points);
}

TEST(Propose, ApproachesAKnownFront) {
  std::vector<Point> values;
  for (const Sample& sample : searched(trade_off, 5, 5)) values.push_back(sample.f);
  EXPECT_GT(hypervolume(values, {1, 1}), 0.47);  // The whole front has 0.5.
}

TEST(Propose, FindsTheMinimumOfOneObjective) {
  double least = std::numeric_limits<double>::infinity();
  for (const Sample& sample : searched([](const Point& x) { return Sample{x, {bowl(x)}}; }, 5, 4)) {
    least = std::min(least, sample.f[0]);
  }
  EXPECT_LT(least, 1e-3);
}

TEST(Propose, LearnsToAvoidFailuresWhereTheObjectivesLookBest) {
  const std::vector<Sample> samples =
      searched([](const Point& x) { return Sample{x, {x[0] + x[1], 1 - x[0] + x[1]}, x[1] > 0.4}; }, 4, 5);
  const auto proposed = std::span(samples).subspan(20);
  EXPECT_GE(std::ranges::count(proposed, true, &Sample::usable), 24);
  EXPECT_GE(std::ranges::count_if(proposed, [](const Sample& s) { return s.usable && s.x[1] < 0.45; }), 10);
}

TEST(Propose, KeepsSearchingWhenFailuresStrikeAtRandom) {
  const auto flaky = [](const Point& x) {
    Sample sample = trade_off(x);
    sample.usable = std::sin(1e6 * (x[0] + x[1] + x[2])) > -0.5;
    return sample;
  };
  std::vector<Point> values;
  for (const Sample& sample : searched(flaky, 5, 6)) {
    if (sample.usable) values.push_back(sample.f);
  }
  EXPECT_GT(hypervolume(values, {1, 1}), 0.45);
}

TEST(Propose, IsNotLedAstrayByObjectivesThatAreAllNoise) {
  const auto padded = [](const Point& x) {
    Sample sample = trade_off(x);
    for (const double rate : {1e6, 2e6, 3e6}) sample.f.push_back(std::sin(rate * (x[0] + x[1] + x[2])));
    return sample;
  };
  std::vector<Point> values;
  for (const Sample& sample : searched(padded, 5, 8)) values.push_back({sample.f[0], sample.f[1]});
  EXPECT_GT(hypervolume(values, {1, 1}), 0.36);  // As many random points reach about 0.23.
}

TEST(Propose, RefusesMalformedArguments) {
  const Sample good{{0.5, 0.5}, {1, 2}};
  EXPECT_THROW(propose({}, 1, 1), std::invalid_argument);
  EXPECT_THROW(propose({&good, 1}, -1, 1), std::invalid_argument);
  for (const Sample& bad : {Sample{{0.5}, {1, 2}}, Sample{{0.5, 0.5}, {1}}, Sample{{0.5, 1.5}, {1, 2}},
                            Sample{{0.5, std::nan("")}, {1, 2}}}) {
    EXPECT_THROW(propose(std::vector{good, bad}, 1, 1), std::invalid_argument);
  }
}

TEST(Propose, SpendsNothingWhereOtherMeansHaveReached) {
  std::vector<Point> reached;
  for (int step = 0; step <= 50; ++step) reached.push_back({0.01 * step - 0.05, 0.95 - 0.01 * step});
  const std::vector<Sample> samples = sampled(trade_off, 3, 30);
  const auto in_first_half = [](const Proposal& proposal) {
    return std::ranges::count_if(proposal.points, [](const Point& x) { return x[0] < 0.45; });
  };
  EXPECT_GE(in_first_half(propose(samples, 8, 1)), 2);
  EXPECT_EQ(in_first_half(propose(samples, 8, 1, reached)), 0);
}

}  // namespace
}  // namespace stowage

#include "surrogate/regressor.hpp"

#include <cmath>
#include <functional>
#include <random>

#include <gtest/gtest.h>

namespace stowage {
namespace {

using Values = std::vector<double>;
using Function = std::function<double(const Values&)>;

/// A function of six variables at random points.
struct Data {
  std::vector<Values> points;
  Values values;

  Data(const Function& function, int count, unsigned seed = 1) : points(count, Values(6)) {
    std::mt19937 random(seed);
    for (Values& x : points) {
      for (double& value : x) value = static_cast<double>(random()) / 0x1p32;
      values.push_back(function(x));
    }
  }

  Regressor fit() const { return {points, values}; }
};

Accuracy on_new_points(const Regressor& regressor, const Function& function) {
  const Data fresh(function, 300, 2);
  Values predicted;
  for (const Values& x : fresh.points) predicted.push_back(regressor.predict(x));
  return accuracy_of(predicted, fresh.values);
}

double smooth(const Values& x) { return std::sin(3 * x[0]) * x[1] + x[2] * x[2]; }
double long_tailed(const Values& x) { return std::exp(6 * x[0] + 4 * x[1]); }
/// From -1 to 1, with a deviation of 0.71.
double static_noise(const Values& x) { return std::sin(1e7 * x[5]); }

TEST(Regressor, LearnsFunctionsOfManyShapes) {
  struct Case {
    const char* name;
    Function function;
    double correlation;
  };
  for (const auto& [name, function, correlation] : std::vector<Case>{
           {"plane", [](const Values& x) { return 1e9 + x[0] - 2 * x[3]; }, 0.9999},
           {"smooth", smooth, 0.999},
           {"fast along one variable", [](const Values& x) { return x[1] + 0.5 * std::sin(30 * x[0]); },
            0.99},
           {"kinks", [](const Values& x) { return std::abs(x[0] - 0.3) + std::abs(x[4] - 0.6); }, 0.99},
           {"steps", [](const Values& x) { return std::floor(4 * x[2]); }, 0.95},
           {"upper tail", long_tailed, 0.98},
           {"lower tail", [](const Values& x) { return -long_tailed(x); }, 0.98}}) {
    EXPECT_GT(on_new_points(Data(function, 80).fit(), function).correlation, correlation) << name;
  }
}

TEST(Regressor, SeesThroughNoiseAndCountsItInTheError) {
  const Regressor regressor =
      Data([](const Values& x) { return smooth(x) + 0.2 * static_noise(x); }, 200).fit();
  EXPECT_LT(on_new_points(regressor, smooth).rmse, 0.07);
  EXPECT_NEAR(regressor.accuracy().rmse, 0.15, 0.03);
}

TEST(Regressor, AveragesDifferentValuesAtOnePoint) {
  const std::vector<Values> points{{0.2}, {0.2}, {0.8}, {0.8}};
  EXPECT_NEAR(Regressor(points, Values{0, 2, 10, 12}).predict(points[0]), 1, 0.5);
}

TEST(Regressor, ValuesThatDifferOnlyByRoundingAreConstant) {
  const Regressor regressor(std::vector<Values>{{0.2}, {0.8}}, Values{0.3, 0.1 + 0.2});
  EXPECT_FALSE(regressor.varies());
  EXPECT_EQ(regressor.predict(Values{0.5}), 0.3);
}

TEST(Regressor, ItsGradientMatchesFiniteDifferences) {
  for (const auto function : {smooth, long_tailed}) {
    const Regressor regressor = Data(function, 40).fit();
    const Values x{0.31, 0.62, 0.13, 0.84, 0.55, 0.26};
    Values gradient(6);
    const double here = regressor.predict(x, gradient);
    for (int j = 0; j < 6; ++j) {
      Values moved = x;
      moved[j] += 1e-5;
      EXPECT_NEAR(gradient[j], (regressor.predict(moved) - here) / 1e-5, 1e-3 * here);
    }
  }
}

TEST(Regressor, ItsDeviationIsSmallAtTheDataAndMatchesItsErrorsElsewhere) {
  const Data data(smooth, 30);
  const Regressor regressor = data.fit();
  double variance = 0;
  for (const Values& x : Data(smooth, 300, 2).points) variance += std::pow(regressor.deviation(x), 2) / 300;
  const double error = on_new_points(regressor, smooth).rmse;
  EXPECT_GT(std::sqrt(variance), error / 3);
  EXPECT_LT(std::sqrt(variance), error * 3);
  EXPECT_LT(regressor.deviation(data.points[0]), std::sqrt(variance) / 3);
}

TEST(Regressor, RefusesMalformedData) {
  const std::vector<Values> points{{0.2}, {0.8}};
  EXPECT_THROW(Regressor(points, Values{1}), std::invalid_argument);
  EXPECT_THROW(Regressor(points, Values{1, std::nan("")}), std::invalid_argument);
  EXPECT_THROW(Regressor(std::vector<Values>{{0.2}, {0.8, 0.1}}, Values{1, 2}), std::invalid_argument);
  EXPECT_THROW(Regressor(points, Values{1, 2}).predict(Values{0.1, 0.1}), std::invalid_argument);
}

TEST(CrossValidate, FindsNoSkillInNoise) {
  double correlation = 0;
  double rmse = 0;
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Data data(static_noise, 25, seed);
    const Accuracy accuracy = cross_validate(data.points, data.values);
    correlation += accuracy.correlation / 10;
    rmse += accuracy.rmse / 10;
  }
  EXPECT_LT(correlation, 0.15);
  EXPECT_GT(rmse, 0.7);
}

}  // namespace
}  // namespace stowage

#include "surrogate/accuracy.hpp"

#include <cmath>
#include <vector>

#include <gtest/gtest.h>

namespace stowage {
namespace {

using Values = std::vector<double>;

TEST(Accuracy, GivesPearsonsCorrelationAndTheRootMeanSquareError) {
  const Accuracy accuracy = accuracy_of(Values{1, 2, 3}, Values{1, 3, 2});
  EXPECT_NEAR(accuracy.correlation, 0.5, 1e-12);
  EXPECT_NEAR(accuracy.rmse, std::sqrt(2.0 / 3), 1e-12);
}

TEST(Accuracy, AConstantCorrelatesWithNothing) {
  const Accuracy accuracy = accuracy_of(Values{2, 2}, Values{1, 3});
  EXPECT_EQ(accuracy.correlation, 0);
  EXPECT_DOUBLE_EQ(accuracy.rmse, 1);
}

TEST(Accuracy, RefusesSeriesOfUnequalLengths) {
  EXPECT_THROW(accuracy_of(Values{1}, Values{}), std::invalid_argument);
}

}  // namespace
}  // namespace stowage

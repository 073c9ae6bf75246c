#include "surrogate/kernel.hpp"

#include <gtest/gtest.h>

namespace stowage::regression {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

const MatrixXd points{{0, 0.3}, {1, 0.71}, {0.45, 1}, {0.52, 0.08}};
const std::vector<double> logarithms{-1, 0.5, 0.2, -2, 0.7, -0.4};

TEST(Kernel, TheDerivativesOfTheCovariancesMatchFiniteDifferences) {
  const MatrixXd weights{{1, 2, -1, 3}, {2, -2, 4, 1}, {-1, 4, 3, -5}, {3, 1, -5, 2}};
  Covariance covariance(points);
  const auto half_trace = [&](const std::vector<double>& at) {
    const MatrixXd full = covariance.under(Kernel::from_logarithms(at)).selfadjointView<Eigen::Lower>();
    return full.cwiseProduct(weights).sum() / 2;
  };
  const double here = half_trace(logarithms);
  std::vector<double> gradient(logarithms.size());
  covariance.differentiate(weights, gradient);
  for (std::size_t i = 0; i < logarithms.size(); ++i) {
    std::vector<double> moved = logarithms;
    moved[i] += 1e-7;
    EXPECT_NEAR(gradient[i], (half_trace(moved) - here) / 1e-7, 1e-5) << i;
  }
}

TEST(Kernel, FittingAndPredictingSeeTheSameCovariances) {
  const Kernel kernel = Kernel::from_logarithms(logarithms);
  VectorXd expected = Covariance(points).under(kernel).col(0);
  expected[0] -= kernel.weights[noise];
  const std::vector<double> x{points(0, 0), points(0, 1)};
  const VectorXd covariances = covariances_with(points, kernel, x);
  for (int i = 0; i < 4; ++i) {
    EXPECT_NEAR(covariances[i], expected[i], 1e-12);
    EXPECT_NEAR(Expansion(points, kernel, VectorXd::Unit(4, i)).value(x, {}), expected[i], 1e-12);
  }
  EXPECT_NEAR(covariances[4], expected[0], 1e-12);
}

}  // namespace
}  // namespace stowage::regression

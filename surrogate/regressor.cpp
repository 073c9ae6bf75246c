#include "surrogate/regressor.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "surrogate/likelihood.hpp"

namespace stowage {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

void check_counts(std::size_t points, std::size_t values) {
  if (points != values)
    throw std::invalid_argument(fmt::format("Regressor: {} points but {} values", points, values));
}

MatrixXd matrix_of(std::span<const std::vector<double>> points) {
  MatrixXd matrix(points.size(), points.front().size());
  for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
    if (points[i].empty() || std::ssize(points[i]) != matrix.cols()) {
      throw std::invalid_argument(fmt::format("Regressor: point {} has {} variables, and the first has {}", i,
                                              points[i].size(), matrix.cols()));
    }
    matrix.row(i) = VectorXd::Map(points[i].data(), matrix.cols());
  }
  return matrix;
}

}  // namespace

struct Regressor::Fit {
  regression::Warp warp;
  double mean;
  regression::Expansion expansion;
  MatrixXd points;
  regression::Kernel kernel;
  Eigen::LLT<MatrixXd> factors;
  double variance;  ///< The kernel's overall factor.

  void check(std::span<const double> x) const {
    if (std::ssize(x) == points.cols()) return;
    throw std::invalid_argument(
        fmt::format("Regressor: given {} variables, fitted on {}", x.size(), points.cols()));
  }
};

Regressor::Regressor(std::span<const std::vector<double>> points, std::span<const double> values) {
  check_counts(points.size(), values.size());
  if (points.empty()) return;
  const MatrixXd x = matrix_of(points);
  const VectorXd y = VectorXd::Map(values.data(), std::ssize(values));
  if (!x.allFinite() || !(y.array().abs() <= largest_value).all()) {
    throw std::invalid_argument("Regressor: a number is too large or not finite");
  }
  constant_ = y[0];
  if (y.maxCoeff() - y.minCoeff() <= std::max(1e-12 * y.cwiseAbs().maxCoeff(), 1 / largest_value)) return;

  auto [warp, kernel] = regression::most_likely(x, y);
  VectorXd warped = y.unaryExpr([&map = warp](double value) { return map.apply(value); });
  const double mean = warped.mean();
  warped.array() -= mean;

  // The kernel may have been chosen on fewer points, and need more noise to be factored on all.
  regression::Covariance covariance(x);
  Eigen::LLT<MatrixXd> factors(covariance.under(kernel));
  while (factors.info() != Eigen::Success) {
    kernel.weights[regression::noise] *= 10;
    factors.compute(covariance.under(kernel));
  }
  const VectorXd coefficients = factors.solve(warped);
  fit_ = std::make_shared<const Fit>(Fit{warp,
                                         mean,
                                         {x, kernel, coefficients},
                                         x,
                                         kernel,
                                         factors,
                                         warped.dot(coefficients) / static_cast<double>(y.size())});

  // Leaving a point out misses its value by its coefficient over its entry in the inverse's diagonal.
  const VectorXd misses = coefficients.cwiseQuotient(regression::inverse_of(factors).diagonal());
  std::vector<double> held_out(values.size());
  for (Eigen::Index i = 0; i < y.size(); ++i) held_out[i] = warp.invert(mean + warped[i] - misses[i]);
  accuracy_ = accuracy_of(held_out, values);
  VectorXd errors = (VectorXd::Map(held_out.data(), y.size()) - y).cwiseAbs();
  std::sort(errors.begin(), errors.end());
  typical_error_ = errors[errors.size() / 2];
}

double Regressor::predict(std::span<const double> x, std::span<double> gradient) const {
  if (!fit_) {
    std::ranges::fill(gradient, 0);
    return constant_;
  }
  fit_->check(x);
  if (!gradient.empty()) fit_->check(gradient);
  const double warped = fit_->mean + fit_->expansion.value(x, gradient);
  if (!gradient.empty()) {
    const double stretch = fit_->warp.stretch(warped);
    for (double& slope : gradient) slope *= stretch;
  }
  return fit_->warp.invert(warped);
}

double Regressor::deviation(std::span<const double> x) const {
  if (!fit_) return 0;
  fit_->check(x);
  const VectorXd covariances = regression::covariances_with(fit_->points, fit_->kernel, x);
  const Eigen::Index n = fit_->points.rows();
  const double unexplained =
      covariances[n] - fit_->factors.matrixL().solve(covariances.head(n)).squaredNorm();
  return std::sqrt(std::max(0.0, fit_->variance * unexplained)) *
         fit_->warp.stretch(fit_->mean + fit_->expansion.value(x, {}));
}

Accuracy cross_validate(std::span<const std::vector<double>> points, std::span<const double> values) {
  check_counts(points.size(), values.size());
  if (points.size() < 2) return {};
  constexpr std::size_t folds = 5;
  std::vector<double> held_out(values.size());
  for (std::size_t fold = 0; fold < std::min(folds, points.size()); ++fold) {
    std::vector<std::vector<double>> other_points;
    std::vector<double> other_values;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (i % folds == fold) continue;
      other_points.push_back(points[i]);
      other_values.push_back(values[i]);
    }
    const Regressor regressor(other_points, other_values);
    for (std::size_t i = fold; i < points.size(); i += folds) held_out[i] = regressor.predict(points[i]);
  }
  return accuracy_of(held_out, values);
}

}  // namespace stowage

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
};

Regressor::Regressor(std::span<const std::vector<double>> points, std::span<const double> values) {
  if (points.size() != values.size()) {
    throw std::invalid_argument(
        fmt::format("Regressor: {} points but {} values", points.size(), values.size()));
  }
  if (points.empty()) return;
  const MatrixXd x = matrix_of(points);
  const VectorXd y = VectorXd::Map(values.data(), std::ssize(values));
  if (!x.allFinite() || !y.allFinite()) throw std::invalid_argument("Regressor: a number is not finite");
  constant_ = y[0];
  if (y.maxCoeff() - y.minCoeff() <= 1e-12 * y.cwiseAbs().maxCoeff()) return;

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
  fit_ = std::make_shared<const Fit>(Fit{warp, mean, {x, kernel, coefficients}});

  // Leaving a point out misses its value by its coefficient over its entry in the inverse's diagonal.
  const VectorXd misses = coefficients.cwiseQuotient(regression::inverse_of(factors).diagonal());
  std::vector<double> held_out(values.size());
  for (Eigen::Index i = 0; i < y.size(); ++i) held_out[i] = warp.invert(mean + warped[i] - misses[i]);
  accuracy_ = accuracy_of(held_out, values);
}

double Regressor::predict(std::span<const double> x, std::span<double> gradient) const {
  if (!fit_) {
    std::ranges::fill(gradient, 0);
    return constant_;
  }
  const double warped = fit_->mean + fit_->expansion.value(x, gradient);
  if (!gradient.empty()) {
    const double stretch = fit_->warp.stretch(warped);
    for (double& slope : gradient) slope *= stretch;
  }
  return fit_->warp.invert(warped);
}

}  // namespace stowage

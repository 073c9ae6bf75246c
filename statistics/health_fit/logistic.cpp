#include "statistics/health_fit/logistic.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <Eigen/Cholesky>

namespace stowage {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Role = LogisticFit::Role;

/// The columns that can be fitted, with mean 0 and variance 1, after a column of ones. Counts of bytes and of
/// faults differ by too many orders of magnitude to be solved for together as they are.
struct Design {
  MatrixXd x;
  std::vector<std::size_t> sources;
  std::vector<double> means;
  std::vector<double> deviations;
};

/// Whether the last column of `x` is explained by the others, which are independent. Extends `factor`, the
/// Cholesky factor of their correlations.
bool is_redundant(const Eigen::Ref<const MatrixXd>& x, MatrixXd& factor) {
  constexpr double least_own_variance = 1e-7;
  const Eigen::Index last = x.cols() - 1;
  VectorXd shared = x.leftCols(last).transpose() * x.col(last) / static_cast<double>(x.rows());
  for (Eigen::Index i = 0; i < last; ++i)
    shared[i] = (shared[i] - factor.row(i).head(i).dot(shared.head(i))) / factor(i, i);
  const double own = 1 - shared.squaredNorm();
  if (own < least_own_variance) return true;
  factor.row(last).head(last) = shared;
  factor(last, last) = std::sqrt(own);
  return false;
}

Design standardise(const std::vector<std::vector<double>>& columns, Eigen::Index rows, bool drop_redundant,
                   LogisticFit& fit) {
  Design design{MatrixXd::Ones(rows, std::ssize(columns) + 1)};
  MatrixXd factor = MatrixXd::Identity(design.x.cols(), design.x.cols());
  for (std::size_t source = 0; source < columns.size(); ++source) {
    const Eigen::Map<const VectorXd> values(columns[source].data(), rows);
    const double mean = values.mean();
    const double deviation = std::sqrt((values.array() - mean).square().mean());
    if (values.minCoeff() == values.maxCoeff() || deviation <= 1e-12 * std::abs(mean)) {
      fit.weights[source].role = Role::constant;
      continue;
    }
    const Eigen::Index at = std::ssize(design.sources) + 1;
    design.x.col(at) = (values.array() - mean) / deviation;
    if (drop_redundant && is_redundant(design.x.leftCols(at + 1), factor)) {
      fit.weights[source].role = Role::redundant;
      continue;
    }
    design.sources.push_back(source);
    design.means.push_back(mean);
    design.deviations.push_back(deviation);
  }
  design.x.conservativeResize(rows, std::ssize(design.sources) + 1);
  return design;
}

/// The penalised negative log-likelihood. `signs` is 1 for a failure and -1 otherwise.
struct Loss {
  const MatrixXd& x;
  VectorXd signs;
  VectorXd penalties;

  double at(const VectorXd& weights) const {
    const VectorXd margins = (x * weights).cwiseProduct(signs);
    double sum = weights.cwiseAbs2().dot(penalties) / 2;
    for (const double margin : margins)
      sum += std::max(-margin, 0.0) + std::log1p(std::exp(-std::abs(margin)));
    return sum;
  }

  /// Returns the gradient.
  VectorXd derive(const VectorXd& weights, MatrixXd& hessian) const {
    // The chance of the outcome that did not happen keeps its precision where 1 - p would round to 0.
    const VectorXd misses =
        (x * weights).cwiseProduct(signs).unaryExpr([](double margin) { return 1 / (1 + std::exp(margin)); });
    const VectorXd variances = misses.array() * (1 - misses.array());
    hessian = penalties.asDiagonal();
    for (Eigen::Index column = 0; column < x.cols(); ++column) {
      const VectorXd weighted = x.col(column).cwiseProduct(variances);
      hessian.col(column) += x.transpose() * weighted;
    }
    const VectorXd residuals = misses.cwiseProduct(signs);
    return penalties.cwiseProduct(weights) - x.transpose() * residuals;
  }
};

/// Newton's method. Returns the Hessian's factors at the minimum, or none when there is no minimum.
std::optional<Eigen::LDLT<MatrixXd>> minimise(const Loss& loss, VectorXd& weights) {
  constexpr int most_steps = 200;
  // Along a direction that separates the outcomes, each step divides the curvature by about e and never ends.
  constexpr double least_curvature = 1e-10;
  MatrixXd hessian;
  double value = loss.at(weights);
  for (int count = 0; count < most_steps; ++count) {
    const VectorXd gradient = loss.derive(weights, hessian);
    Eigen::LDLT<MatrixXd> factors(hessian);
    if (factors.vectorD().minCoeff() < least_curvature) break;
    VectorXd step = factors.solve(gradient);
    if (step.cwiseAbs().maxCoeff() < 1e-8 * (1 + weights.cwiseAbs().maxCoeff())) {
      weights -= step;
      return factors;
    }
    const double allowed = value * (1 + 1e-10);
    for (int halvings = 0; (value = loss.at(weights - step)) > allowed && halvings < 60; ++halvings)
      step /= 2;
    weights -= step;
  }
  return std::nullopt;
}

}  // namespace

LogisticFit fit_logistic(const std::vector<std::vector<double>>& columns, const std::vector<bool>& outcomes,
                         double l2) {
  LogisticFit fit;
  fit.weights.resize(columns.size());
  const Eigen::Index rows = std::ssize(outcomes);
  const Design design = standardise(columns, rows, l2 == 0, fit);
  const Eigen::Index width = design.x.cols();

  Loss loss{design.x, VectorXd(rows), VectorXd::Constant(width, l2)};
  loss.penalties[0] = 0;
  for (Eigen::Index row = 0; row < rows; ++row) loss.signs[row] = outcomes[row] ? 1 : -1;
  const auto failures = static_cast<double>(std::count(outcomes.begin(), outcomes.end(), true));
  VectorXd weights = VectorXd::Zero(width);
  weights[0] = std::log(failures / (static_cast<double>(rows) - failures));
  const auto factors = minimise(loss, weights);
  fit.converged = factors.has_value();

  // Each coefficient, in the columns' own units, is a linear function of the standardised weights.
  const auto coefficient = [&](const VectorXd& function) {
    return LogisticFit::Coefficient{function.dot(weights),
                                    factors ? std::sqrt(function.dot(factors->solve(function))) : HUGE_VAL};
  };
  VectorXd intercept = VectorXd::Unit(width, 0);
  for (Eigen::Index at = 1; at < width; ++at) {
    const double deviation = design.deviations[at - 1];
    intercept[at] = -design.means[at - 1] / deviation;
    LogisticFit::Coefficient& weight = fit.weights[design.sources[at - 1]];
    weight = coefficient(VectorXd::Unit(width, at) / deviation);
    weight.prominent = 2 * std::abs(weights[at]) >= weights.tail(width - 1).cwiseAbs().maxCoeff();
  }
  fit.intercept = coefficient(intercept);
  return fit;
}

}  // namespace stowage

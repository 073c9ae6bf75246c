#include "surrogate/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "surrogate/minimizer.hpp"

namespace stowage::regression {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index most_points = 48;
constexpr int most_evaluations = 30;
/// The cost of a kernel whose matrix cannot be factored. NLopt's line search needs it finite.
constexpr double hopeless = 1e6;

/// The negative logarithm of the prior, whose gradient is added to the one given. Widths are drawn towards
/// each other, so that few points give one shared width and many give one a variable.
double prior_cost(std::span<const double> logarithms, std::span<double> gradient) {
  constexpr double spread = 1.5;
  constexpr double usual = -1;
  const auto sharpness = logarithms.subspan(term_count);
  const auto count = static_cast<double>(sharpness.size());
  const double mean = std::accumulate(sharpness.begin(), sharpness.end(), 0.0) / count;
  double cost = (mean - usual) * (mean - usual) / (2 * spread * spread);
  for (std::size_t j = 0; j < sharpness.size(); ++j) {
    const double offset = sharpness[j] - mean;
    cost += offset * offset / (2 * spread * spread);
    if (!gradient.empty()) gradient[term_count + j] += (offset + (mean - usual) / count) / (spread * spread);
  }
  return cost;
}

/// Values under a warp, less their mean.
struct Target {
  VectorXd values;
  double warp_cost = 0;  ///< The Jacobian, without which likelihoods under two warps do not compare.

  Target(const VectorXd& raw, const Warp& warp) : values(raw.size()) {
    for (Index i = 0; i < raw.size(); ++i) {
      values[i] = warp.apply(raw[i]);
      warp_cost += std::log(warp.stretch(values[i]));
    }
    values.array() -= values.mean();
  }
};

/// The negative logarithm of the posterior, with the kernel's overall factor at its best.
double cost_of(Covariance& covariance, const VectorXd& values, std::span<const double> logarithms,
               std::span<double> gradient) {
  const Eigen::LLT<MatrixXd> factors(covariance.under(Kernel::from_logarithms(logarithms)));
  const VectorXd coefficients = factors.solve(values);
  const auto n = static_cast<double>(values.size());
  const double variance = values.dot(coefficients) / n;
  if (factors.info() != Eigen::Success || !(variance > 0)) {
    std::ranges::fill(gradient, 0);
    return hopeless;
  }
  if (!gradient.empty()) {
    MatrixXd weights = inverse_of(factors);
    weights.noalias() -= (coefficients / variance) * coefficients.transpose();
    covariance.differentiate(weights, gradient);
  }
  return n / 2 * std::log(variance) + factors.matrixLLT().diagonal().array().log().sum() +
         prior_cost(logarithms, gradient);
}

std::vector<double> logarithms_of(std::array<double, term_count> weights, double sharpness, Index variables) {
  std::vector<double> logarithms(term_count + variables, std::log(sharpness));
  std::ranges::transform(weights, logarithms.begin(), [](double weight) { return std::log(weight); });
  return logarithms;
}

/// Rows spread evenly over all, with both extremes so that the values still vary.
std::vector<Index> rows_to_fit(const VectorXd& values) {
  const Index count = std::min(values.size(), most_points);
  std::vector<Index> rows(count + 2);
  for (Index i = 0; i < count; ++i) rows[i] = i * values.size() / count;
  values.minCoeff(&rows[count]);
  values.maxCoeff(&rows[count + 1]);
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

}  // namespace

MatrixXd inverse_of(const Eigen::LLT<MatrixXd>& factors) {
  // A trailing block of the inverse depends only on that block of the factor, which saves two thirds.
  constexpr Index block = 16;
  const Index n = factors.rows();
  MatrixXd inverse = MatrixXd::Identity(n, n);
  for (Index first = 0; first < n; first += block) {
    const auto factor = factors.matrixLLT().bottomRightCorner(n - first, n - first);
    auto columns = inverse.block(first, first, n - first, std::min(block, n - first));
    factor.triangularView<Eigen::Lower>().solveInPlace(columns);
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace(columns);
  }
  return inverse;
}

Hypothesis most_likely(const MatrixXd& points, const VectorXd& values) {
  const std::vector<Index> rows = rows_to_fit(values);
  const VectorXd raw = values(rows);
  const Index variables = points.cols();
  Covariance covariance(points(rows, Eigen::all));

  const double sharpness = 1.5 / std::sqrt(static_cast<double>(variables));
  const std::vector<Warp> warps = Warp::candidates({values.data(), values.data() + values.size()});
  Warp warp = warps.front();
  std::vector<double> start;
  double least = std::numeric_limits<double>::infinity();
  const auto offer = [&](const Warp& candidate, std::vector<double> logarithms) {
    const Target target(raw, candidate);
    const double cost = cost_of(covariance, target.values, logarithms, {}) + target.warp_cost;
    if (!start.empty() && cost >= least) return;
    least = cost;
    warp = candidate;
    start = std::move(logarithms);
  };
  for (const Warp& candidate : warps) {
    for (const double noise_weight : {1e-4, 3e-2}) {
      offer(candidate, logarithms_of({0.1, 0.3, 1, noise_weight}, sharpness, variables));
    }
  }
  // From a smooth start, fast change along one variable passes for noise, and no descent leads away from
  // that.
  for (Index j = 0; j < variables; ++j) {
    auto logarithms = logarithms_of({1, 0.1, 1, 1e-2}, sharpness / 3, variables);
    logarithms[term_count + j] = std::log(8);
    offer(warp, std::move(logarithms));
  }

  const Target target(raw, warp);
  // Per point, so that the first step of the descent has a sensible length at any size.
  const double scale = 4 / static_cast<double>(rows.size());
  const SmoothProblem problem{.cost =
                                  [&](std::span<const double> logarithms, std::span<double> gradient) {
                                    const double cost =
                                        cost_of(covariance, target.values, logarithms, gradient);
                                    for (double& slope : gradient) slope *= scale;
                                    return cost * scale;
                                  },
                              .lower = logarithms_of({1e-6, 1e-6, 1e-6, 1e-8}, 1e-3, variables),
                              .upper = logarithms_of({1e2, 1e2, 1e2, 1e2}, 30, variables)};
  return {warp, Kernel::from_logarithms(minimize(problem, start, most_evaluations))};
}

}  // namespace stowage::regression

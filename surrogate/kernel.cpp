#include "surrogate/kernel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stowage::regression {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The prior variance of the mean.
constexpr double constant_weight = 1;
/// One over the variance of a uniform coordinate, so that the linear term is as large as the others.
constexpr double linear_scale = 12;

/// An additive curve is straight between evenly spaced knots, so that a prediction only looks it up.
constexpr int segments = 48;

/// Where a coordinate lies among the knots.
struct Position {
  int knot;
  double beyond;

  explicit Position(double x)
      : knot(std::clamp(static_cast<int>(x * segments), 0, segments - 1)), beyond(x * segments - knot) {}

  double read(const double* curve) const { return curve[knot] + beyond * (curve[knot + 1] - curve[knot]); }
};

/// The covariance of each knot with a coordinate, for one additive curve: Matern 3/2.
VectorXd curve_through(double x) {
  static const MatrixXd knots = MatrixXd::NullaryExpr(segments + 1, segments + 1, [](Index a, Index b) {
    constexpr double sharpness = 3;
    const double distance = sharpness * static_cast<double>(std::abs(a - b)) / segments;
    return (1 + distance) * std::exp(-distance);
  });
  const Position at(x);
  return (1 - at.beyond) * knots.col(at.knot) + at.beyond * knots.col(at.knot + 1);
}

/// The same for one variable's weighted share of the linear and additive terms together.
VectorXd separable_terms(const Kernel& kernel, double x) {
  const auto line = VectorXd::LinSpaced(segments + 1, -0.5, 0.5) * (linear_scale * (x - 0.5));
  return (kernel.weights[linear] * line + kernel.weights[additive] * curve_through(x)) /
         static_cast<double>(kernel.sharpness.size());
}

/// The joint term between one point and many, all in units of the widths.
struct Matern {
  ArrayXd distance;
  ArrayXd decay;

  Matern(const Eigen::Ref<const MatrixXd>& points, const VectorXd& x)
      : distance(ArrayXd::Zero(points.rows())) {
    for (Index j = 0; j < x.size(); ++j) distance += (points.col(j).array() - x[j]).square();
    distance = (5 * distance).sqrt();
    decay = (-distance).exp();
  }

  auto value() const { return (1 + distance + distance.square() * (1.0 / 3)) * decay; }
  /// By the squared distance.
  auto slope() const { return (-5.0 / 6) * (1 + distance) * decay; }
};

}  // namespace

Kernel Kernel::from_logarithms(std::span<const double> logarithms) {
  Kernel kernel{.sharpness = VectorXd(logarithms.size() - term_count)};
  const auto exponential = [](double value) { return std::exp(value); };
  std::ranges::transform(logarithms.first(term_count), kernel.weights.begin(), exponential);
  std::ranges::transform(logarithms.subspan(term_count), kernel.sharpness.begin(), exponential);
  return kernel;
}

Covariance::Covariance(MatrixXd points) : points_(std::move(points)) {
  const Index n = points_.rows();
  const auto variables = static_cast<double>(points_.cols());
  joint_slope_ = sum_ = terms_[additive] = terms_[joint] = MatrixXd::Zero(n, n);
  const MatrixXd centred = points_.array() - 0.5;
  terms_[linear] = centred * centred.transpose() * (linear_scale / variables);
  for (Index j = 0; j < points_.cols(); ++j) {
    const std::vector<Position> positions(points_.col(j).begin(), points_.col(j).end());
    for (Index a = 0; a < n; ++a) {
      const VectorXd curve = curve_through(points_(a, j)) / variables;
      for (Index b = a; b < n; ++b) terms_[additive](b, a) += positions[b].read(curve.data());
    }
  }
}

const MatrixXd& Covariance::under(const Kernel& kernel) {
  kernel_ = kernel;
  const Index n = points_.rows();
  const MatrixXd scaled = points_ * kernel.sharpness.asDiagonal();
  for (Index a = 0; a < n; ++a) {
    const Matern matern(scaled.bottomRows(n - a), scaled.row(a));
    terms_[joint].col(a).tail(n - a) = matern.value();
    joint_slope_.col(a).tail(n - a) = matern.slope();
    auto column = sum_.col(a).tail(n - a);
    column.setConstant(constant_weight);
    for (int term = 0; term < noise; ++term) column += kernel.weights[term] * terms_[term].col(a).tail(n - a);
    column[0] += kernel.weights[noise];
  }
  return sum_;
}

void Covariance::differentiate(const MatrixXd& weights, std::span<double> gradient) const {
  const Index n = points_.rows();
  std::ranges::fill(gradient, 0);
  VectorXd column;
  for (Index a = 0; a < n; ++a) {
    // An entry under the diagonal stands for its mirror image too.
    column = weights.col(a).tail(n - a);
    column[0] /= 2;
    for (int term = 0; term < noise; ++term) gradient[term] += column.dot(terms_[term].col(a).tail(n - a));
    gradient[noise] += column[0];
    column.array() *= joint_slope_.col(a).tail(n - a).array();
    for (Index j = 0; j < points_.cols(); ++j) {
      gradient[term_count + j] +=
          (column.array() * (points_.col(j).tail(n - a).array() - points_(a, j)).square()).sum();
    }
  }
  for (int term = 0; term < term_count; ++term) gradient[term] *= kernel_.weights[term];
  for (Index j = 0; j < points_.cols(); ++j) {
    gradient[term_count + j] *= 2 * kernel_.weights[joint] * kernel_.sharpness[j] * kernel_.sharpness[j];
  }
}

VectorXd covariances_with(const MatrixXd& points, const Kernel& kernel, std::span<const double> x) {
  const VectorXd point = VectorXd::Map(x.data(), std::ssize(x));
  MatrixXd all(points.rows() + 1, points.cols());
  all << points, point.transpose();
  const Matern matern(all * kernel.sharpness.asDiagonal(), point.cwiseProduct(kernel.sharpness));
  VectorXd covariances = constant_weight + kernel.weights[joint] * matern.value();
  for (Index j = 0; j < all.cols(); ++j) {
    const VectorXd curve = separable_terms(kernel, x[j]);
    for (Index a = 0; a < all.rows(); ++a) covariances[a] += Position(all(a, j)).read(curve.data());
  }
  return covariances;
}

Expansion::Expansion(const MatrixXd& points, Kernel kernel, const VectorXd& coefficients)
    : kernel_(std::move(kernel)),
      scaled_points_(points * kernel_.sharpness.asDiagonal()),
      coefficients_(kernel_.weights[joint] * coefficients),
      constant_(constant_weight * coefficients.sum()),
      curves_(MatrixXd::Zero(segments + 1, points.cols())) {
  for (Index j = 0; j < points.cols(); ++j) {
    for (Index a = 0; a < points.rows(); ++a)
      curves_.col(j) += coefficients[a] * separable_terms(kernel_, points(a, j));
  }
}

double Expansion::value(std::span<const double> x, std::span<double> gradient) const {
  const VectorXd scaled = VectorXd::Map(x.data(), std::ssize(x)).cwiseProduct(kernel_.sharpness);
  const Matern matern(scaled_points_, scaled);
  double sum = constant_ + (coefficients_ * matern.value()).sum();
  for (Index j = 0; j < scaled.size(); ++j) sum += Position(x[j]).read(curves_.col(j).data());
  if (gradient.empty()) return sum;

  const ArrayXd slopes = coefficients_ * matern.slope();
  for (Index j = 0; j < scaled.size(); ++j) {
    const int knot = Position(x[j]).knot;
    gradient[j] = segments * (curves_(knot + 1, j) - curves_(knot, j)) +
                  2 * kernel_.sharpness[j] * (slopes * (scaled[j] - scaled_points_.col(j).array())).sum();
  }
  return sum;
}

}  // namespace stowage::regression

#pragma once

#include <array>
#include <span>
#include <vector>

#include <Eigen/Core>

namespace stowage::regression {

/// The terms whose weighted sum is the covariance of the values at two points.
enum Term {
  linear,    ///< A plane.
  additive,  ///< A curve for each variable by itself.
  joint,     ///< Any smooth function of all variables: Matern 5/2, with a width for each.
  noise,     ///< What differs between two evaluations, however close their points.
  term_count
};

/// A covariance function over the unit box, up to a factor.
struct Kernel {
  std::array<double, term_count> weights{};
  Eigen::VectorXd sharpness;  ///< For each variable, one over its width in the joint term.

  /// From the logarithms of the weights, followed by those of the sharpnesses.
  static Kernel from_logarithms(std::span<const double> logarithms);
};

/// The covariances among a set of points, under one kernel after another. Only the lower triangle of any
/// matrix here has a meaning.
class Covariance {
 public:
  /// A row a point. Costs n^2 d, as does each method.
  explicit Covariance(Eigen::MatrixXd points);

  const Eigen::MatrixXd& under(const Kernel& kernel);

  /// The derivatives of trace(weights * K) / 2 by the logarithms of the kernel that `under` last saw.
  void differentiate(const Eigen::MatrixXd& weights, std::span<double> gradient) const;

 private:
  Eigen::MatrixXd points_;
  Kernel kernel_;
  std::array<Eigen::MatrixXd, noise> terms_;
  Eigen::MatrixXd joint_slope_;  ///< By the squared distance.
  Eigen::MatrixXd sum_;
};

/// The covariance of x with each row of `points`, and last with itself, without the noise. Costs n d.
Eigen::VectorXd covariances_with(const Eigen::MatrixXd& points, const Kernel& kernel,
                                 std::span<const double> x);

/// The function x -> sum of coefficient_i * kernel(x, point_i), without the noise.
class Expansion {
 public:
  Expansion(const Eigen::MatrixXd& points, Kernel kernel, const Eigen::VectorXd& coefficients);

  /// Fills the gradient too, unless it is empty. Costs n d.
  double value(std::span<const double> x, std::span<double> gradient) const;

 private:
  Kernel kernel_;
  Eigen::MatrixXd scaled_points_;
  Eigen::ArrayXd coefficients_;
  double constant_;
  Eigen::MatrixXd curves_;  ///< The linear and additive terms at the knots, a column a variable.
};

}  // namespace stowage::regression

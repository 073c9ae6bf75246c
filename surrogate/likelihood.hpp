#pragma once

#include <Eigen/Cholesky>

#include "surrogate/kernel.hpp"
#include "surrogate/warp.hpp"

namespace stowage::regression {

/// What a Gaussian process needs besides its data.
struct Hypothesis {
  Warp warp;
  Kernel kernel;
};

/// The warp and kernel that best explain the values, by marginal likelihood under weak priors. The values are
/// not all equal. Looks at a bounded number of the points, a bounded number of times.
Hypothesis most_likely(const Eigen::MatrixXd& points, const Eigen::VectorXd& values);

/// The lower triangle of the inverse of a factored matrix.
Eigen::MatrixXd inverse_of(const Eigen::LLT<Eigen::MatrixXd>& factors);

}  // namespace stowage::regression

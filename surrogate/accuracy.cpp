#include "surrogate/accuracy.hpp"

#include <algorithm>
#include <stdexcept>

#include <Eigen/Core>

namespace stowage {

Accuracy accuracy_of(std::span<const double> predicted, std::span<const double> actual) {
  if (predicted.size() != actual.size()) throw std::invalid_argument("accuracy_of: the lengths differ");
  if (actual.empty()) return {};
  const auto size = std::ssize(actual);
  // Copies are aligned alike on every call, which fixes the order of the sums.
  Eigen::VectorXd a = Eigen::VectorXd::Map(predicted.data(), size);
  Eigen::VectorXd b = Eigen::VectorXd::Map(actual.data(), size);
  Accuracy accuracy{.rmse = (a - b).stableNorm() / std::sqrt(static_cast<double>(size))};
  if (a.minCoeff() == a.maxCoeff() || b.minCoeff() == b.maxCoeff()) return accuracy;
  a.array() -= a.mean();
  b.array() -= b.mean();
  accuracy.correlation = std::clamp(a.stableNormalized().dot(b.stableNormalized()), -1.0, 1.0);
  return accuracy;
}

}  // namespace stowage

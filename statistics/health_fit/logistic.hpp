#pragma once

#include <cstddef>
#include <vector>

namespace stowage {

struct LogisticFit {
  enum class Role { fitted, constant, redundant };

  struct Coefficient {
    double value = 0;
    double standard_error = 0;
    Role role = Role::fitted;  ///< A redundant column is a linear combination of those before it.
    bool prominent = false;    ///< Per standard deviation, its value is at least half the largest.
  };

  bool converged = false;  ///< False when the columns separate the outcomes, so that no finite fit is best.
  Coefficient intercept;
  std::vector<Coefficient> weights;  ///< One a column. Those that are not fitted are 0.
};

/// Maximises the log-likelihood less l2 / 2 times the sum of the squared weights, each per standard deviation
/// of its column. Standard errors come from that sum's curvature. Both outcomes must occur. Each of Newton's
/// steps takes rows · columns² operations.
LogisticFit fit_logistic(const std::vector<std::vector<double>>& columns, const std::vector<bool>& outcomes,
                         double l2);

}  // namespace stowage

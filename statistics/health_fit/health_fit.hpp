#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/health_history.hpp"
#include "cluster/settings.hpp"
#include "statistics/health_fit/assessment.hpp"

namespace stowage {

struct HealthFitOptions {
  bool log1p = false;           ///< Every signal enters as log(1 + signal).
  double l2 = 0;                ///< The penalty on weights, each per standard deviation of its signal.
  std::optional<double> split;  ///< Rows from this time on are held out. Needs a history with times.
};

struct HealthFit {
  HealthModel model;                  ///< Of failure. Each term's typical value gives its mean in training.
  double intercept_error = 0;         ///< Standard errors.
  std::vector<double> weight_errors;  ///< One a term.
  double l2 = 0;                      ///< As asked, unless the fit needed more to be finite.
  int rows = 0;                       ///< In training.
  int failures = 0;
  std::optional<Assessment> held_out;  ///< None when no row is.
  std::vector<std::string> warnings;   ///< Safe on a terminal.
};

/// The time that holds out nearest to 30% of the rows. None unless there are two different times.
std::optional<double> usual_split(std::vector<double> times);

/// Fits by maximum likelihood. A missing value counts as its signal's typical one. Signals that are constant,
/// or redundant without a penalty, are left out. Throws InputError when there is nothing to learn from.
HealthFit fit_health(const HealthHistory& history, const HealthFitOptions& options);

}  // namespace stowage

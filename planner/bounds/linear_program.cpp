#include "planner/bounds/linear_program.hpp"

#include <mutex>

#include <ClpSimplex.hpp>

namespace stowage {

int LinearProgram::add_row(double lower, double upper) {
  row_lower_.push_back(lower);
  row_upper_.push_back(upper);
  return static_cast<int>(row_lower_.size()) - 1;
}

int LinearProgram::add_column(double lower, double upper, double cost) {
  lower_.push_back(lower);
  upper_.push_back(upper);
  costs_.push_back(cost);
  starts_.push_back(starts_.back());
  return static_cast<int>(costs_.size()) - 1;
}

void LinearProgram::set(int row, double value) {
  if (value == 0) return;
  rows_.push_back(row);
  values_.push_back(value);
  ++starts_.back();
}

std::optional<std::vector<double>> LinearProgram::solve(int most_iterations) const {
  if (costs_.empty()) return std::vector<double>{};
  // CLP and CoinUtils keep some state in static variables.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  ClpSimplex simplex;
  simplex.setLogLevel(0);
  simplex.loadProblem(static_cast<int>(costs_.size()), static_cast<int>(row_lower_.size()), starts_.data(),
                      rows_.data(), values_.data(), lower_.data(), upper_.data(), costs_.data(),
                      row_lower_.data(), row_upper_.data());
  simplex.setMaximumIterations(most_iterations);
  simplex.dual();
  if (!simplex.isProvenOptimal()) return std::nullopt;
  return std::vector<double>(simplex.primalColumnSolution(), simplex.primalColumnSolution() + costs_.size());
}

}  // namespace stowage

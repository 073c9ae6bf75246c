#pragma once

#include <optional>
#include <utility>
#include <vector>

namespace stowage {

/// A linear program to be made small, built a column at a time. Keeps CLP's headers in one file.
class LinearProgram {
 public:
  static constexpr double infinity = 1e30;

  /// Returns the row's number.
  int add_row(double lower, double upper);

  /// Returns the column's number. `set` then gives its entries.
  int add_column(double lower, double upper, double cost);
  void set(int row, double value);

  /// The columns' values at a proven optimum. None when there is none, or the iterations ran out first.
  std::optional<std::vector<double>> solve(int most_iterations) const;

 private:
  std::vector<double> row_lower_;
  std::vector<double> row_upper_;
  std::vector<double> lower_;
  std::vector<double> upper_;
  std::vector<double> costs_;
  std::vector<int> starts_ = {0};
  std::vector<int> rows_;
  std::vector<double> values_;
};

}  // namespace stowage

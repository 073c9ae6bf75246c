#pragma once

#include <memory>
#include <span>
#include <vector>

#include "planner/effort.hpp"

class ClpSimplex;

namespace stowage {

/// A linear program to be made small, built a column at a time.
class LinearProgram {
 public:
  static constexpr double infinity = 1e30;

  /// Returns the row's number.
  int add_row(double lower, double upper);

  /// Returns the column's number. `set` then gives its entries.
  int add_column(double lower, double upper, double cost);
  void set(int row, double value);

  int column_count() const { return static_cast<int>(costs_.size()); }
  std::size_t entry_count() const { return values_.size(); }

 private:
  friend class Simplex;

  std::vector<double> row_lower_;
  std::vector<double> row_upper_;
  std::vector<double> lower_;
  std::vector<double> upper_;
  std::vector<double> costs_;
  std::vector<int> starts_ = {0};
  std::vector<int> rows_;
  std::vector<double> values_;
};

/// Solves a program again and again as its costs and bounds change, each time from the last basis. One thread
/// may use it at a time. Keeps CLP's headers in one file.
class Simplex {
 public:
  enum class Result { optimal, infeasible, cut_short };

  /// Each solve ends after `limit.work` iterations, and at the limit's deadline or stop.
  Simplex(const LinearProgram& program, const Effort& limit);
  Simplex(Simplex&& other) noexcept;
  ~Simplex();

  void set_cost(int column, double cost);
  void set_row(int row, double lower, double upper);

  Result solve();

  /// These are those of the last optimum.
  double cost() const;
  std::span<const double> columns() const;
  std::span<const double> reduced_costs() const;
  double row(int row) const;

 private:
  std::unique_ptr<ClpSimplex> clp_;
  Effort limit_;
};

}  // namespace stowage

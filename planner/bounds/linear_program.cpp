#include "planner/bounds/linear_program.hpp"

#include <ClpEventHandler.hpp>
#include <ClpSimplex.hpp>

namespace stowage {
namespace {

/// CLP's own limit on time counts the processor time of all threads, and knows no stop.
class Watch final : public ClpEventHandler {
 public:
  explicit Watch(const Effort& limit) : limit_(limit) {}

  int event(Event event) override {
    constexpr int carry_on = -1;
    return event == endOfIteration && reached(limit_) ? 0 : carry_on;
  }

  ClpEventHandler* clone() const override { return new Watch(*this); }

 private:
  Effort limit_;
};

}  // namespace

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

Simplex::Simplex(const LinearProgram& program, const Effort& limit)
    : clp_(std::make_unique<ClpSimplex>()), limit_(limit) {
  clp_->setLogLevel(0);
  clp_->loadProblem(program.column_count(), static_cast<int>(program.row_lower_.size()),
                    program.starts_.data(), program.rows_.data(), program.values_.data(),
                    program.lower_.data(), program.upper_.data(), program.costs_.data(),
                    program.row_lower_.data(), program.row_upper_.data());
  clp_->setMaximumIterations(static_cast<int>(limit.work));
  const Watch watch(limit);
  clp_->passInEventHandler(&watch);
}

Simplex::Simplex(Simplex&&) noexcept = default;
Simplex::~Simplex() = default;

void Simplex::set_cost(int column, double cost) { clp_->setObjectiveCoefficient(column, cost); }
void Simplex::set_row(int row, double lower, double upper) { clp_->setRowBounds(row, lower, upper); }

Simplex::Result Simplex::solve() {
  if (reached(limit_)) return Result::cut_short;
  clp_->dual();
  if (clp_->isProvenOptimal()) return Result::optimal;
  return clp_->isProvenPrimalInfeasible() ? Result::infeasible : Result::cut_short;
}

double Simplex::cost() const { return clp_->objectiveValue(); }

std::span<const double> Simplex::columns() const {
  return {clp_->primalColumnSolution(), static_cast<std::size_t>(clp_->numberColumns())};
}

std::span<const double> Simplex::reduced_costs() const {
  return {clp_->dualColumnSolution(), static_cast<std::size_t>(clp_->numberColumns())};
}

double Simplex::row(int row) const { return clp_->primalRowSolution()[row]; }

}  // namespace stowage

#pragma once

#include <optional>
#include <vector>

#include "models/rules/rule_type.hpp"
#include "planner/aim.hpp"
#include "planner/bounds/fluid.hpp"
#include "planner/bounds/linear_program.hpp"

namespace stowage {

/// The choice of nodes as a linear program, in which pods flow and a node may be kept in part. Its optimum is
/// a lower bound on price, and its solution a guide to which nodes to keep.
class Relaxation {
 public:
  /// For the pods that have a node in `placement`.
  Relaxation(const Model& model, const Placement& placement, int most_iterations = 20'000);

  /// No plan that places those pods costs less.
  double price_bound() const { return price_bound_; }

  /// By node: whether to keep it under the aim. None when the program could not be solved.
  std::optional<std::vector<bool>> nodes_to_keep(const Aim& aim) const;

 private:
  struct Request {
    const std::vector<Fluid::Commodity>* commodities;
    std::vector<double> node_costs;
    const Aim* aim;
  };

  LinearProgram program_for(const Request& request) const;
  double simple_bound() const;

  const Model& model_;
  Fluid fluid_;
  std::vector<SupplyFloor> floors_;
  int most_iterations_;
  double price_bound_ = 0;
};

}  // namespace stowage

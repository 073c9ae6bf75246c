#pragma once

#include <vector>

#include "models/model.hpp"
#include "models/rules/rule_type.hpp"
#include "planner/bounds/bulky_pods.hpp"
#include "planner/bounds/linear_program.hpp"

namespace stowage {

/// The choice of nodes as a linear program, in which pods flow and a node may be kept in part. Its optima
/// bound price and moves from below, and guide the choice of nodes. Immutable, so all threads share one.
class Relaxation {
 public:
  /// What a program asks beyond the rules.
  struct Terms {
    std::vector<double> node_costs;  ///< By node, for keeping it.
    double eviction_cost = 0;        ///< For a pod that makes way for a bulky one.
    double overspend = 0;            ///< For each unit of price above the budget row's bound.
    double heat_cost = 0;            ///< For a unit of occupancy.
    double margin = 0;               ///< The share of room to leave free,
    double margin_cost = 0;          ///< and the cost for each pod whose share is not.
    double spare = 0;                ///< The share of each floor's slack to require.
    bool exact = true;               ///< A bound. A guide blends shapes, and keeps standby nodes.
    bool counts_kinds = false;       ///< Whether each kind gets a row that counts its nodes.
  };

  /// The nodes of one group and price, that count towards the same floors and ceilings.
  struct Kind {
    double price = 0;
    std::vector<NodeId> nodes;
    int most = 0;  ///< Those nodes, with their copies.
  };

  struct Program {
    LinearProgram lines;
    int budget_row = 0;
    int first_kind_row = 0;
    int first_node = 0;  ///< The nodes' columns follow each other.
  };

  static constexpr Work usual_iterations = 20'000;

  /// For the pods that have a node in `placement`. `limit.work` counts the iterations of one solve. Each
  /// absent node stands for `copies` of its kind.
  Relaxation(const Model& model, const Placement& placement, const Effort& limit = {usual_iterations},
             int copies = 1);

  /// No plan that places those pods costs less.
  double price_bound() const { return price_bound_; }

  const Model& model() const { return model_; }
  const Fluid& fluid() const { return fluid_; }

  std::span<const Kind> kinds() const { return kinds_; }

  /// Of an optimum with rows for the kinds: the kind whose part of a node matters most, or -1 when all are
  /// whole.
  int most_fractional(const Simplex& simplex, int first_kind_row) const;

  /// Terms under which each node costs its price.
  Terms at_prices() const;
  Program program_for(const Terms& terms) const;

 private:
  double simple_bound() const;

  const Model& model_;
  Fluid fluid_;
  BulkyPods bulky_;
  std::vector<SupplyFloor> floors_;
  std::vector<Kind> kinds_;
  std::vector<int> kind_of_;  ///< By node.
  double price_bound_ = 0;
};

/// `limit`'s deadline and stop, with the usual cap on iterations.
inline Effort for_simplex(const Effort& limit) {
  return {Relaxation::usual_iterations, limit.deadline, limit.stop};
}

}  // namespace stowage

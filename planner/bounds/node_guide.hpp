#pragma once

#include <optional>
#include <vector>

#include "planner/aim.hpp"
#include "planner/bounds/relaxation.hpp"

namespace stowage {

/// Which nodes to keep, by the relaxation.
struct NodeAdvice {
  std::vector<bool> keep;     ///< By node.
  std::vector<double> worth;  ///< By node: what keeping it gains at the margin. Below 0 is a loss.
};

/// The relaxation under one aim. It stays solved from one budget to the next.
class NodeGuide {
 public:
  /// Rounding the nodes that are kept in part can miss a small cluster's budget by far. Searching for whole
  /// numbers of them costs many solves.
  enum class Nodes { rounded, whole };

  /// Of equally good choices it takes the nodes that are fullest in `from`.
  NodeGuide(const Relaxation& relaxation, const Aim& aim, const Placement& from, const Effort& limit,
            Nodes nodes = Nodes::rounded);

  /// None when the program could not be solved.
  std::optional<NodeAdvice> within(double budget);

  /// What the solves so far have cost, in a search's units.
  Work work() const { return work_; }

 private:
  NodeGuide(const Relaxation& relaxation, const Relaxation::Program& program, const Effort& limit,
            Nodes nodes);

  bool solve();
  NodeAdvice advice() const;
  void branch();

  const Relaxation& relaxation_;
  Nodes nodes_;
  Simplex simplex_;
  int budget_row_;
  int first_kind_row_;
  int first_node_;
  Work work_a_solve_;
  Work work_ = 0;

  // The state of a search for whole nodes.
  std::vector<std::pair<int, int>> ranges_;  ///< By kind: the least and the most nodes.
  int solves_left_ = 0;
  double least_cost_ = 0;
  std::optional<NodeAdvice> best_;
};

}  // namespace stowage

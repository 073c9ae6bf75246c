#pragma once

#include <vector>

#include "optimizer/search/proposal.hpp"
#include "planner/aim.hpp"

namespace stowage {

/// The policies of one problem. A policy is a point in the unit box. Its first number says how much of
/// today's price to keep; the others weigh each objective against moves, and say which pools and which new
/// types to favour.
class PolicySpace {
 public:
  /// Prices run from `bound` through `idle_released`, that of releasing only empty nodes, to today's.
  PolicySpace(const Model& model, double bound, double idle_released);

  int size() const { return static_cast<int>(genes_.size()); }
  Aim aim_of(const Point& policy) const;

  /// The policy that is nearest to any aim, were it held to `budget`.
  Point policy_of(const Aim& aim, double budget) const;

  /// From the lower bound at 0 to today's price at 1.
  double budget_at(double keep) const;

  /// The best of one objective, and then the fewest moves.
  Aim extreme(Objective objective) const;

  /// The fewest moves that meet a price.
  Aim gentlest_within(double budget) const;

 private:
  struct Gene {
    enum class Kind { keep, margin, spare, weight, pool, mix };

    Kind kind;
    Objective objective = Objective::resource;
    int pool = 0;
    double TypeMix::* aspect = nullptr;
  };

  /// The weight at which a typical step in an objective is worth so many moves.
  double weight(Objective objective, double moves) const;
  Aim moves_at(double price) const;
  void hold_to(Aim& aim, double budget) const;
  double turn() const { return idle_released_ < today_ ? 0.85 : 1; }
  double keep_at(double budget) const;

  const Model& model_;
  double bound_;
  double idle_released_;
  double today_;
  std::vector<Gene> genes_;
};

}  // namespace stowage

#pragma once

#include <vector>

#include "planner/aim.hpp"
#include "planner/outcome.hpp"

namespace stowage {

/// Whether `a` is no worse than `b` in moves and in every objective, and adds nodes only if `b` does.
bool covers(const PlanSummary& a, const PlanSummary& b);

/// What a plan comes to at an aim's weights and price of a move. Its budget is left out.
double cost_under(const Aim& aim, const PlanSummary& plan);

/// The resolutions of the settings, with those left at 0 chosen to suit the snapshot.
Objectives resolution_for(const Model& model, const Objectives& today);

/// The front: an epsilon-dominance archive. All of its plans do their duties equally well, and none dominates
/// another.
class Archive {
 public:
  struct Shape {
    Objectives resolution;
    int most_plans = 200;
    std::vector<Aim> aims;       ///< The best plan under each of these is always kept.
    std::vector<double> prices;  ///< So is the one with the fewest moves within each of these.
  };

  Archive(Shape shape, std::vector<Outcome> plans) : shape_(std::move(shape)), plans_(std::move(plans)) {}

  /// Adds a plan unless another is as good, and drops those that it beats. Returns whether it was added.
  bool offer(Outcome plan);

  /// Drops the plans that differ from another by less than the resolution, and then those that add least
  /// hypervolume until few enough are left. Each objective's extreme stays, as do the best trade-offs of
  /// price against moves, and the cheapest plan that adds no node. Sorts by price.
  void thin();

  const std::vector<Outcome>& plans() const { return plans_; }
  std::vector<PlanSummary> summaries() const;
  void watch_price(double price) { shape_.prices.push_back(price); }

  const Shape& shape() const { return shape_; }

  /// These need a plan in the archive. Ties go to the fewest moves.
  int best_under(const Aim& aim) const;
  int best_in(Objective objective) const;

  /// The plans that no other beats in both price and moves, from the cheapest up.
  std::vector<int> ladder() const;

 private:
  std::vector<bool> essential() const;
  std::vector<int> distinct(const std::vector<bool>& must_stay) const;

  Shape shape_;
  std::vector<Outcome> plans_;
};

}  // namespace stowage

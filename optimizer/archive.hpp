#pragma once

#include <vector>

#include "planner/outcome.hpp"

namespace stowage {

/// Whether `a` is no worse than `b` in any objective, give or take `slack` resolutions.
bool covers(const Objectives& a, const Objectives& b, const Objectives& resolution = {}, double slack = 0);

/// The sum of the objectives at the given rates, to be made small.
double sum_at(const Objectives& rates, const Objectives& scores);

/// The resolutions of the settings, with those left at 0 chosen to suit the snapshot.
Objectives resolution_for(const Model& model, const Objectives& today);

/// The front: an epsilon-dominance archive. All of its plans do their duties equally well, and none dominates
/// another.
class Archive {
 public:
  struct Shape {
    Objectives resolution;
    int most_plans = 200;
    Objectives focus;  ///< The plan with the best sum at these rates is always kept.
    std::vector<PlanSummary>
        rivals;  ///< So is one that costs and moves no more than each of these, if any was offered.
  };

  Archive(Shape shape, std::vector<Outcome> plans) : shape_(std::move(shape)), plans_(std::move(plans)) {}

  /// Adds a plan unless another is as good, and drops those that it beats. Returns whether it was added.
  bool offer(Outcome plan);

  /// Drops the plans that differ from another by less than the resolution, and coarsens that until few enough
  /// are left. Each objective's extreme stays, as do the best trade-offs of price against moves. Sorts by
  /// price.
  void thin();

  const std::vector<Outcome>& plans() const { return plans_; }
  void add_rival(const PlanSummary& rival) { shape_.rivals.push_back(rival); }

  /// The lowest price of a rival. There must be one.
  double price_to_beat() const;

  const Shape& shape() const { return shape_; }

  /// These need a plan in the archive. Ties go to the fewest moves.
  int best_at(const Objectives& rates) const;
  int best_in(Objective objective) const;

  /// The plans that no other beats in both price and moves, from the cheapest up.
  std::vector<int> ladder() const;

 private:
  bool matches_a_rival_alone(const Outcome& plan, const Outcome& unlike) const;
  std::vector<bool> essential() const;

  Shape shape_;
  std::vector<Outcome> plans_;
};

}  // namespace stowage

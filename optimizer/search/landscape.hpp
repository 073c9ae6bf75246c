#pragma once

#include <span>
#include <vector>

#include "optimizer/search/proposal.hpp"
#include "optimizer/search/rays.hpp"
#include "optimizer/search/training_set.hpp"
#include "surrogate/regressor.hpp"

namespace stowage::surrogate_search {

/// A point with what the surrogates expect of it.
struct Candidate {
  Point x;
  Point f;          ///< The objectives that vary, each in units of its spread over the samples.
  double risk = 0;  ///< The chance of failing a duty, beyond that which the usable samples ran.
};

/// The risk above which a point is expected to fail.
inline constexpr double risk_limit = 0.2;

/// All that the samples say of a problem: a surrogate for each objective, and one for failing.
class Landscape {
 public:
  /// Fits the surrogates in parallel.
  Landscape(const TrainingSet& training, std::span<const Point> reached);

  /// How many objectives vary. The others take no part in the search.
  int objectives() const { return static_cast<int>(varying_.size()); }
  bool has_risk() const { return risk_.varies(); }

  Candidate predict(Point x) const;
  /// One part of `predict`, with its gradient unless that is empty.
  double objective(int k, std::span<const double> x, std::span<double> gradient) const;
  double risk(std::span<const double> x, std::span<double> gradient) const;

  /// How unsure the surrogate is of an objective at x. Far dearer than a prediction.
  double deviation(int k, std::span<const double> x) const;

  /// Rays over the box that holds some candidates, with a margin so that the extremes count.
  Rays rays_around(std::span<const Candidate> candidates, int count) const;

  /// The usable samples as the surrogates see them, which is without their noise.
  const std::vector<Candidate>& known() const { return known_; }
  /// What was found by other means, in the units of a candidate's objectives.
  const std::vector<Point>& reached() const { return reached_; }
  /// For every objective, the constant ones too.
  const std::vector<Accuracy>& accuracy() const { return accuracy_; }

 private:
  struct Objective {
    Regressor regressor;
    double least;
    double spread;
  };

  std::vector<Objective> varying_;
  Regressor risk_;
  double usual_risk_ = 0;
  std::vector<Candidate> known_;
  std::vector<Point> reached_;
  std::vector<Accuracy> accuracy_;
};

/// The candidates that no other dominates, and the first of equals.
std::vector<Candidate> non_dominated(std::span<const Candidate> candidates);

std::vector<Point> objectives_of(std::span<const Candidate> candidates);

}  // namespace stowage::surrogate_search

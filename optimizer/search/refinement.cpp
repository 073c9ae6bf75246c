#include "optimizer/search/refinement.hpp"

#include <algorithm>

#include "surrogate/minimizer.hpp"

namespace stowage::surrogate_search {
namespace {

constexpr int most_evaluations = 25;

/// Minimises a weighted sum of the objectives over the points that are not likely to fail.
SmoothProblem weighted_sum(const Landscape& landscape, const Candidate& start, const Point& weights) {
  SmoothProblem problem{.lower = Point(start.x.size(), 0), .upper = Point(start.x.size(), 1)};
  problem.cost = [&landscape, weights](std::span<const double> x, std::span<double> gradient) {
    std::ranges::fill(gradient, 0);
    Point slopes(gradient.size());
    double sum = 0;
    for (int k = 0; k < landscape.objectives(); ++k) {
      sum += weights[k] * landscape.objective(k, x, slopes);
      for (std::size_t j = 0; j < slopes.size(); ++j) gradient[j] += weights[k] * slopes[j];
    }
    return sum;
  };
  if (landscape.has_risk()) {
    problem.constraints.emplace_back([&landscape](std::span<const double> x, std::span<double> gradient) {
      // A little inside the limit, since the descent may overstep its constraints by its tolerance.
      return landscape.risk(x, gradient) - 0.99 * risk_limit;
    });
  }
  return problem;
}

}  // namespace

Candidate refine(const Landscape& landscape, const Candidate& start) {
  SmoothProblem problem = weighted_sum(landscape, start, Point(start.f.size(), 1));
  for (int k = 0; k < landscape.objectives(); ++k) {
    problem.constraints.emplace_back([&, k](std::span<const double> x, std::span<double> gradient) {
      return landscape.objective(k, x, gradient) - start.f[k];
    });
  }
  return landscape.predict(minimize(problem, start.x, most_evaluations));
}

Candidate refine_extreme(const Landscape& landscape, const Candidate& start, int objective) {
  Point weights(start.f.size(), 0.01);
  weights[objective] = 1;
  return landscape.predict(minimize(weighted_sum(landscape, start, weights), start.x, most_evaluations));
}

}  // namespace stowage::surrogate_search

#include "optimizer/search/landscape.hpp"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "base/parallel.hpp"

namespace stowage::surrogate_search {

Landscape::Landscape(const TrainingSet& training, std::span<const Point> reached) : reached_(reached.size()) {
  const auto& usable = training.usable;
  const auto& values = training.values;
  const std::size_t objectives = values.size();
  std::vector<Regressor> regressors(objectives + 1);
  for_each_in_parallel(objectives + 1, [&](std::size_t k) {
    regressors[k] =
        k < objectives ? Regressor(usable, values[k]) : Regressor(training.points, training.failed);
  });
  risk_ = regressors.back();
  // Where failures strike at random, no place is safe, and none must be ruled out for that.
  for (const Point& x : usable) usual_risk_ += risk_.predict(x) / static_cast<double>(usable.size());
  for (std::size_t k = 0; k < objectives; ++k) {
    accuracy_.push_back(regressors[k].accuracy());
    if (!regressors[k].varies()) continue;
    const auto [least, most] = std::ranges::minmax(values[k]);
    varying_.push_back({regressors[k], least, most - least});
    for (std::size_t i = 0; i < reached.size(); ++i)
      reached_[i].push_back((reached[i].at(k) - least) / (most - least));
  }
  for (const Point& x : usable) known_.push_back(predict(x));
}

Candidate Landscape::predict(Point x) const {
  Candidate candidate{.x = std::move(x), .f = Point(varying_.size())};
  for (int k = 0; k < objectives(); ++k) candidate.f[k] = objective(k, candidate.x, {});
  candidate.risk = risk(candidate.x, {});
  return candidate;
}

double Landscape::objective(int k, std::span<const double> x, std::span<double> gradient) const {
  const auto& [regressor, least, spread] = varying_[k];
  const double value = regressor.predict(x, gradient);
  for (double& slope : gradient) slope /= spread;
  return (value - least) / spread;
}

double Landscape::risk(std::span<const double> x, std::span<double> gradient) const {
  return risk_.predict(x, gradient) - usual_risk_;
}

double Landscape::deviation(int k, std::span<const double> x) const {
  return varying_[k].regressor.deviation(x) / varying_[k].spread;
}

std::vector<Candidate> non_dominated(std::span<const Candidate> candidates) {
  // In lexicographic order a candidate can be dominated only by an earlier one.
  std::vector<const Candidate*> order;
  for (const Candidate& candidate : candidates) order.push_back(&candidate);
  std::ranges::sort(
      order, [](const Candidate* a, const Candidate* b) { return std::tie(a->f, a) < std::tie(b->f, b); });
  std::vector<Candidate> front;
  for (const Candidate* candidate : order) {
    const auto covers = [&](const Candidate& kept) {
      return std::ranges::equal(kept.f, candidate->f, std::less_equal{});
    };
    if (std::none_of(front.rbegin(), front.rend(), covers)) front.push_back(*candidate);
  }
  return front;
}

std::vector<Point> objectives_of(std::span<const Candidate> candidates) {
  std::vector<Point> points;
  points.reserve(candidates.size());
  for (const Candidate& candidate : candidates) points.push_back(candidate.f);
  return points;
}

Rays Landscape::rays_around(std::span<const Candidate> candidates, int count) const {
  constexpr double margin = 0.1;
  constexpr double least_margin = 1e-6;
  Point ideal = candidates.front().f;
  Point reference = ideal;
  for (std::size_t k = 0; k < ideal.size(); ++k) {
    for (const Candidate& candidate : candidates) {
      ideal[k] = std::min(ideal[k], candidate.f[k]);
      reference[k] = std::max(reference[k], candidate.f[k]);
    }
    // Differences within the surrogate's error must look small, or an objective that is all noise would lead.
    reference[k] += 2 * varying_[k].regressor.typical_error() / varying_[k].spread;
    reference[k] += margin * (reference[k] - ideal[k]) + least_margin;
  }
  return {std::move(ideal), std::move(reference), count};
}

}  // namespace stowage::surrogate_search

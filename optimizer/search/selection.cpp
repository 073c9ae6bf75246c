#include "optimizer/search/selection.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <pagmo/utils/multi_objective.hpp>

namespace stowage::surrogate_search {
namespace {

constexpr int ray_count = 4096;
/// Points closer than this are taken for the same.
constexpr double least_distance = 2e-3;

double distance_to(std::span<const Point> others, const Point& x) {
  double least = std::numeric_limits<double>::infinity();
  for (const Point& other : others) {
    double sum = 0;
    for (std::size_t j = 0; j < x.size(); ++j) sum += (x[j] - other[j]) * (x[j] - other[j]);
    least = std::min(least, sum);
  }
  return std::sqrt(least);
}

/// A batch in the making.
struct Batch {
  std::vector<Point> taken;
  std::size_t size;
  std::vector<Candidate> picks;

  bool full() const { return picks.size() >= size; }
  bool admits(const Candidate& candidate) const { return admissible(candidate, taken); }
  void add(const Candidate& candidate) {
    taken.push_back(candidate.x);
    picks.push_back(candidate);
  }
};

void add_by_hypervolume(Batch& batch, const Landscape& landscape, std::span<const Candidate> candidates,
                        std::span<const Candidate> front) {
  std::vector<Candidate> all(front.begin(), front.end());
  all.insert(all.end(), candidates.begin(), candidates.end());
  const Rays rays = landscape.rays_around(all, ray_count);
  std::vector<Point> known = objectives_of(front);
  std::ranges::copy(landscape.reached(), std::back_inserter(known));
  const std::vector<Point> points = objectives_of(candidates);
  std::vector<double> chances;
  for (const Candidate& candidate : candidates) chances.push_back(1 - std::max(candidate.risk, 0.0));
  for (GreedyCover greedy(rays, known, points, chances); !batch.full();) {
    const std::optional<std::size_t> best = greedy.next();
    if (!best) break;
    if (!batch.admits(candidates[*best])) continue;
    batch.add(candidates[*best]);
    greedy.take(points[*best]);
  }
}

void add_by_crowding(Batch& batch, std::span<const Candidate> candidates, std::span<const Candidate> front) {
  if (batch.full() || candidates.empty()) return;
  std::vector<Point> points = objectives_of(candidates);
  for (const Candidate& candidate : front) points.push_back(candidate.f);
  // pagmo needs two objectives, and gives NaN when one of them is constant.
  for (Point& point : points)
    point.resize(std::max<std::size_t>(2, point.size()), Point::value_type{point[0]});
  Point crowding = pagmo::crowding_distance(points);
  std::ranges::replace_if(crowding, [](double distance) { return std::isnan(distance); }, 0);

  std::vector<std::size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-crowding[i], i); });
  for (const std::size_t i : order) {
    if (!batch.full() && batch.admits(candidates[i])) batch.add(candidates[i]);
  }
}

}  // namespace

bool admissible(const Candidate& candidate, std::span<const Point> taken) {
  return candidate.risk <= risk_limit && distance_to(taken, candidate.x) >= least_distance;
}

std::vector<Candidate> select_batch(const Landscape& landscape, std::span<const Candidate> candidates,
                                    std::vector<Point> taken, int count) {
  Batch batch{std::move(taken), static_cast<std::size_t>(count)};
  std::vector<Candidate> fresh;
  for (const Candidate& candidate : candidates) {
    if (batch.admits(candidate)) fresh.push_back(candidate);
  }
  const std::vector<Candidate> best = non_dominated(fresh);
  const std::vector<Candidate> front = non_dominated(landscape.known());
  add_by_hypervolume(batch, landscape, best, front);
  add_by_crowding(batch, best, front);
  add_by_crowding(batch, fresh, front);
  return std::move(batch.picks);
}

std::vector<Point> fill_gaps(std::vector<Point> taken, int count, std::uint64_t seed) {
  constexpr int tries_a_point = 16;
  const std::vector<Point> tries =
      latin_hypercube(static_cast<int>(taken.front().size()), tries_a_point * count, seed);
  Point room;
  for (const Point& x : tries) room.push_back(distance_to(taken, x));
  std::vector<Point> points;
  while (std::ssize(points) < count) {
    points.push_back(tries[std::ranges::max_element(room) - room.begin()]);
    for (std::size_t i = 0; i < tries.size(); ++i) {
      room[i] = std::min(room[i], distance_to({&points.back(), 1}, tries[i]));
    }
  }
  return points;
}

}  // namespace stowage::surrogate_search

#include "optimizer/search/hypervolume.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>

#include <fmt/format.h>
#include <pagmo/utils/hv_algos/hv_hv2d.hpp>
#include <pagmo/utils/hv_algos/hv_hvwfg.hpp>

#include "base/sorted_set.hpp"
#include "optimizer/search/rays.hpp"

namespace stowage {

double hypervolume(std::span<const Point> points, const Point& reference) {
  std::vector<Point> inside;
  Point ideal = reference;
  for (const Point& point : points) {
    if (point.size() != reference.size()) {
      throw std::invalid_argument(
          fmt::format("hypervolume: a point has {} objectives, and the reference has {}", point.size(),
                      reference.size()));
    }
    if (!std::ranges::equal(point, reference, std::less{})) continue;
    inside.push_back(point);
    for (std::size_t k = 0; k < ideal.size(); ++k) ideal[k] = std::min(ideal[k], point[k]);
  }
  if (inside.empty() || reference.empty()) return 0;

  double box = 1;
  for (std::size_t k = 0; k < ideal.size(); ++k) box *= reference[k] - ideal[k];
  if (!std::isfinite(box)) throw std::invalid_argument("hypervolume: the volume is not finite");

  make_sorted_set(inside);
  if (inside.size() == 1 || reference.size() == 1) return box;
  if (reference.size() == 2) return pagmo::hv2d().compute(inside, reference);
  // Not pagmo's default for three objectives, which has trouble with points that share a coordinate.
  if (reference.size() <= 4) return pagmo::hvwfg().compute(inside, reference);

  using surrogate_search::Rays;
  constexpr int ray_count = 32768;
  return box * Rays::volume(Rays(ideal, reference, ray_count).cover(inside));
}

std::vector<std::size_t> best_subset(std::span<const Point> points, std::size_t fixed, std::size_t count) {
  std::vector<Point> scaled(points.size());
  for (std::size_t k = 0; k < points.front().size(); ++k) {
    const auto [best, worst] =
        std::ranges::minmax_element(points, {}, [k](const Point& each) { return each[k]; });
    const double range = (*worst)[k] - (*best)[k];
    for (std::size_t i = 0; i < points.size() && range > 0; ++i)
      scaled[i].push_back((points[i][k] - (*best)[k]) / range);
  }
  std::vector<std::size_t> chosen(fixed);
  std::iota(chosen.begin(), chosen.end(), 0);
  const std::size_t objectives = scaled.front().size();
  if (objectives == 0) return chosen;

  const surrogate_search::Rays rays(Point(objectives, 0), Point(objectives, 1.2), 4096);
  surrogate_search::GreedyCover greedy(rays, std::span(scaled).first(fixed),
                                       std::span(scaled).subspan(fixed));
  while (chosen.size() < count) {
    const std::optional<std::size_t> best = greedy.next();
    if (!best) break;
    chosen.push_back(fixed + *best);
    greedy.take(scaled[chosen.back()]);
  }
  return chosen;
}

}  // namespace stowage

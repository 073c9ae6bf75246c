#include "optimizer/search/hypervolume.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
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

}  // namespace stowage

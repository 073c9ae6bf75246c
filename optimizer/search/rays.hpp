#pragma once

#include <span>
#include <vector>

#include "optimizer/search/proposal.hpp"

namespace stowage::surrogate_search {

/// Estimates hypervolume along a fixed fan of rays from the reference point.
///
/// The rays end on the far faces of the box between the reference and the ideal, and each stands for an equal
/// cone of it. A point that dominates a ray for a fraction t of its length dominates t^objectives of the
/// cone. Unlike a count of sampled points, the estimate notices the smallest advance along any ray.
class Rays {
 public:
  /// For each ray, the share of its cone that is dominated.
  using Cover = std::vector<float>;

  /// The ideal is under the reference in every objective. Points may lie beyond either.
  Rays(Point ideal, Point reference, int count);

  /// Costs rays * objectives a point.
  Cover cover(std::span<const Point> points) const;
  Cover cover(const Point& point) const { return cover({&point, 1}); }

  /// As a share of the box.
  static double volume(const Cover& cover);
  static double gain(const Cover& cover, const Cover& added);
  static void merge(Cover& cover, const Cover& added);

 private:
  Point ideal_;
  Point reference_;
  int count_;
  std::vector<float> inverse_ends_;  ///< One over each ray's far end, an objective after another.
};

}  // namespace stowage::surrogate_search

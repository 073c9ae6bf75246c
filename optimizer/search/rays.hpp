#pragma once

#include <optional>
#include <queue>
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
  std::vector<float> inverse_ends_;  ///< One over each ray's far end, by bundle and then by objective.
};

/// Hands out candidates in the order of the hypervolume that each adds to those that were taken.
class GreedyCover {
 public:
  /// A candidate's gain is multiplied by its weight, if there are any. All arguments must outlive this.
  GreedyCover(const Rays& rays, std::span<const Point> known, std::span<const Point> candidates,
              std::span<const double> weights = {});

  /// The best of those not yet handed out. None when no other adds anything.
  std::optional<std::size_t> next();

  /// Counts a point as known.
  void take(const Point& point) { Rays::merge(cover_, rays_.cover(point)); }

 private:
  const Rays& rays_;
  std::span<const Point> candidates_;
  std::span<const double> weights_;
  Rays::Cover cover_;
  std::priority_queue<std::pair<double, std::size_t>> queue_;  ///< By the gain when last looked at.
};

}  // namespace stowage::surrogate_search

#include "optimizer/search/hypervolume.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <gtest/gtest.h>

namespace stowage {
namespace {

using Points = std::vector<Point>;

double by_inclusion_and_exclusion(const Points& points, const Point& reference) {
  double total = 0;
  for (unsigned subset = 1; subset < 1U << points.size(); ++subset) {
    double volume = std::popcount(subset) % 2 == 1 ? 1 : -1;
    for (std::size_t k = 0; k < reference.size(); ++k) {
      double side = std::numeric_limits<double>::infinity();
      for (std::size_t i = 0; i < points.size(); ++i) {
        if ((subset >> i & 1) != 0) side = std::min(side, reference[k] - points[i][k]);
      }
      volume *= std::max(side, 0.0);
    }
    total += volume;
  }
  return total;
}

TEST(Hypervolume, NoPointUnderTheReferenceGivesZero) {
  EXPECT_EQ(hypervolume({}, {1, 1}), 0);
  EXPECT_EQ(hypervolume(Points{{2, 0}, {0, 1}, {std::nan(""), 0}}, {1, 1}), 0);
}

TEST(Hypervolume, OnePointGivesItsBox) {
  EXPECT_EQ(hypervolume(Points{{1, 2, 3}}, {3, 5, 7}), 24);
  EXPECT_EQ(hypervolume(Points{Point(7, 1)}, Point(7, 3)), 128);
}

TEST(Hypervolume, OneObjectiveGivesTheLengthFromTheBest) {
  EXPECT_EQ(hypervolume(Points{{4}, {1}, {9}}, {5}), 4);
}

TEST(Hypervolume, IsExactUpToFourObjectivesWithTiesAndPointsBeyondTheReference) {
  for (int objectives = 2; objectives <= 4; ++objectives) {
    for (int seed = 0; seed < 40; ++seed) {
      Points points = latin_hypercube(objectives, 8, seed);
      for (Point& point : points) {
        for (double& value : point) value = std::floor(6 * value);
      }
      const Point reference(objectives, 4.5);
      EXPECT_DOUBLE_EQ(hypervolume(points, reference), by_inclusion_and_exclusion(points, reference));
    }
  }
}

TEST(Hypervolume, IsCloseAboveFourObjectivesWhateverTheUnitsAndTheOrder) {
  for (int objectives = 5; objectives <= 7; ++objectives) {
    Points points = latin_hypercube(objectives, 10, objectives);
    Point reference(objectives, 1.1);
    for (Point& point : points) point[0] *= 1e6;
    reference[0] *= 1e6;
    const double estimate = hypervolume(points, reference);
    EXPECT_NEAR(estimate / by_inclusion_and_exclusion(points, reference), 1, 0.01);
    std::ranges::reverse(points);
    EXPECT_EQ(hypervolume(points, reference), estimate);
  }
}

TEST(Hypervolume, RefusesUnequalSizesAndInfiniteVolumes) {
  EXPECT_THROW(hypervolume(Points{{0, 0, 0}}, {1, 1}), std::invalid_argument);
  EXPECT_THROW(hypervolume(Points{{0, 0}}, {1, std::numeric_limits<double>::infinity()}),
               std::invalid_argument);
}

TEST(BestSubset, TakesTheFixedPointsAndThenThoseThatAddMost) {
  const Points points = {{0, 10, 7}, {10, 0, 7}, {1, 9.5, 7}, {4, 4, 7}, {4.2, 3.9, 7}, {9, 9, 7}, {7, 1, 7}};
  EXPECT_EQ(best_subset(points, 2, 4), (std::vector<std::size_t>{0, 1, 3, 6}));
  EXPECT_EQ(best_subset(points, 2, 7).size(), 6U) << "a dominated point adds nothing";
}

}  // namespace
}  // namespace stowage

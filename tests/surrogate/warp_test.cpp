#include "surrogate/warp.hpp"

#include <gtest/gtest.h>

namespace stowage::regression {
namespace {

using Values = std::vector<double>;

TEST(Warp, EvenValuesAreLeftStraight) { EXPECT_EQ(Warp::candidates(Values{1, 2, 3, 4, 5}).size(), 1); }

TEST(Warp, EitherTailIsDrawnInByAnIncreasingMapThatInverts) {
  for (const Values& values : {Values{1, 2, 3, 5, 1000}, Values{-1000, -5, -3, -2, -1}}) {
    const std::vector<Warp> warps = Warp::candidates(values);
    ASSERT_GT(warps.size(), 1);
    EXPECT_NEAR(warps.back().apply(values[2]), 0.5, 0.3);
    for (const Warp& warp : warps) {
      for (const double value : values) EXPECT_NEAR(warp.invert(warp.apply(value)), value, 1e-9);
      for (const double at : {-0.5, 0.2, 0.9, 1.5}) {
        EXPECT_GT(warp.stretch(at), 0);
        EXPECT_NEAR((warp.invert(at + 1e-7) - warp.invert(at)) / 1e-7 / warp.stretch(at), 1, 1e-4);
      }
    }
  }
}

}  // namespace
}  // namespace stowage::regression

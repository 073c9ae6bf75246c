#include "surrogate/minimizer.hpp"

#include <stdexcept>

#include <gmock/gmock.h>

namespace stowage {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

/// The squared distance from (0.5, 2), over the unit square.
SmoothProblem bowl() {
  return {.cost =
              [](std::span<const double> x, std::span<double> gradient) {
                if (!gradient.empty()) {
                  gradient[0] = 2 * (x[0] - 0.5);
                  gradient[1] = 2 * (x[1] - 2);
                }
                return (x[0] - 0.5) * (x[0] - 0.5) + (x[1] - 2) * (x[1] - 2);
              },
          .lower = {0, 0},
          .upper = {1, 1}};
}

TEST(Minimize, StaysInTheBoxEvenFromOutsideIt) {
  EXPECT_THAT(minimize(bowl(), {-3, 0.1}, 50), Pointwise(DoubleNear(1e-3), {0.5, 1.0}));
}

TEST(Minimize, KeepsToItsConstraints) {
  SmoothProblem problem = bowl();
  problem.constraints.emplace_back([](std::span<const double> x, std::span<double> gradient) {
    for (double& slope : gradient) slope = 1;
    return x[0] + x[1] - 1.2;
  });
  EXPECT_THAT(minimize(problem, {0.1, 0.1}, 50), Pointwise(DoubleNear(1e-3), {0.2, 1.0}));
}

TEST(Minimize, PassesOnAnExceptionFromTheCost) {
  SmoothProblem problem = bowl();
  problem.cost = [](auto, auto) -> double { throw std::domain_error("no value"); };
  EXPECT_THROW(minimize(problem, {0.1, 0.1}, 50), std::domain_error);
}

}  // namespace
}  // namespace stowage

#include "optimizer/history.hpp"

#include <gtest/gtest.h>

namespace stowage {
namespace {

using Entries = std::vector<RunSummary::Progress>;

TEST(RunHistory, TellsRoundsFromBatchesOfPolicies) {
  EXPECT_EQ(rounds_since_policies(Entries{{0, 0}, {0, 0}}), 0) << "the baselines are no round";
  const Entries history = {{0, 0}, {1, 0}, {17, 0}, {17, 0}, {33, 0}, {49, 0}, {49, 0}, {49, 0}};
  EXPECT_EQ(rounds_since_policies(history), 2);
  EXPECT_EQ(batches_since_round(history), 0);
  EXPECT_EQ(batches_since_round(std::span(history).first(6)), 2);
}

TEST(RunHistory, StallsOnlyAfterSixteenEvaluationsInVain) {
  EXPECT_FALSE(has_stalled(Entries{{0, 0.5}, {1, 0.5}, {9, 0.5}}));
  EXPECT_TRUE(has_stalled(Entries{{0, 0.1}, {1, 0.5}, {9, 0.5}, {17, 0.501}}));
  EXPECT_FALSE(has_stalled(Entries{{0, 0.1}, {1, 0.5}, {9, 0.51}, {17, 0.51}}));
  EXPECT_TRUE(has_stalled(Entries{{0, 0.1}, {1, 0.5}, {17, 0.5}, {17, 0.9}}))
      << "closing rounds do not undo it";
}

}  // namespace
}  // namespace stowage

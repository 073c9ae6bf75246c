#include "service/agent/round_apply.hpp"

#include <gtest/gtest.h>

#include "live/apply/passing_blockers.hpp"

namespace stowage::service {
namespace {

TEST(RoundNews, AMoveThatWasOnlyCrowdedOutDoesNotStopTheLoop) {
  const auto state_after = [](const std::string& setback) {
    ApplyReport report{.outcome = ApplyReport::Outcome::partial};
    report.left.push_back({"a", "shop/web-1", failed_move_reason, setback});
    return news_of_round(report, true).state;
  };
  EXPECT_EQ(state_after("shop/web-2 found no node: 0/6 nodes are available: 5 Insufficient cpu."),
            "succeeded");
  EXPECT_EQ(state_after("shop/web-2 found no node: the scheduler has not placed it"), "failed");
  EXPECT_EQ(state_after("shop/web-2 is not Ready on b within the time limit"), "failed");
}

}  // namespace
}  // namespace stowage::service

#include "optimizer/archive.hpp"

#include <gmock/gmock.h>

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

Outcome plan(double price, int moves, double occupancy = 0, std::vector<int> undone = {0}) {
  Outcome outcome{.summary = {.moves = moves}, .undone = std::move(undone)};
  outcome.summary.objectives[Objective::resource] = price;
  outcome.summary.objectives[Objective::loss] = moves;
  outcome.summary.objectives[Objective::occupancy] = occupancy;
  return outcome;
}

Archive archive_of(const std::vector<Outcome>& plans, Archive::Shape shape = {}) {
  shape.resolution.values.fill(1);
  Archive archive(shape, {});
  for (const Outcome& each : plans) archive.offer(each);
  archive.thin();
  return archive;
}

std::vector<double> prices(const Archive& archive) {
  std::vector<double> all;
  for (const Outcome& each : archive.plans()) all.push_back(each.summary.objectives[Objective::resource]);
  return all;
}

TEST(Archive, PutsDutiesBeforeDominanceAndTheHighestPriorityFirst) {
  const Archive archive = archive_of({plan(1, 0, 0, {1, 0}), plan(9, 9, 9, {0, 5}), plan(2, 0, 0, {0, 6})});
  EXPECT_THAT(prices(archive), ElementsAre(9));
}

TEST(Archive, DropsAPlanThatGainsLessThanTheResolution) {
  const Archive archive = archive_of({plan(10, 5, 9), plan(12, 6, 8.5), plan(14, 7, 5), plan(20, 9, 0)});
  EXPECT_THAT(prices(archive), ElementsAre(10, 14, 20));
}

TEST(Archive, KeepsTheExtremesAndTheGentlestAtABaselinesPriceWhenFull) {
  std::vector<Outcome> plans = {plan(5000, 5000, 0)};
  for (int step = 0; step < 500; ++step) plans.push_back(plan(1000 + 5 * step, 2500 - 5 * step, 7));
  const std::vector<double> kept =
      prices(archive_of(plans, {.most_plans = 20, .rivals = {plan(2002, 9000).summary}}));
  EXPECT_LE(kept.size(), 20);
  for (const double price : {1000, 2000, 3495, 5000}) EXPECT_THAT(kept, Contains(price));
}

TEST(Archive, StaysLevelWithARivalThatAPlanOfMoreMovesDominates) {
  const Outcome greedy = plan(10, 2);
  Outcome lighter = plan(10, 3);
  lighter.summary.objectives[Objective::loss] = 1;
  for (const auto& order : {std::vector{greedy, lighter}, std::vector{lighter, greedy}}) {
    EXPECT_THAT(archive_of(order, {.rivals = {greedy.summary}}).plans(), ElementsAre(greedy));
    EXPECT_THAT(archive_of(order).plans(), ElementsAre(lighter));
  }
}

}  // namespace
}  // namespace stowage

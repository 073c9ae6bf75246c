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
  const std::vector<double> kept = prices(archive_of(plans, {.most_plans = 20, .prices = {2002}}));
  EXPECT_LE(kept.size(), 20);
  for (const double price : {1000, 2000, 3495, 5000}) EXPECT_THAT(kept, Contains(price));
}

TEST(Archive, CountsMovesInDominance) {
  const Outcome few_heavy = plan(10, 2);
  Outcome many_light = plan(10, 3);
  many_light.summary.objectives[Objective::loss] = 0.5;
  Outcome as_light = many_light;
  as_light.summary.moves = 4;
  for (const auto& order :
       {std::vector{few_heavy, many_light, as_light}, std::vector{as_light, many_light, few_heavy}})
    EXPECT_THAT(archive_of(order).plans(), ElementsAre(few_heavy, many_light));
}

TEST(Archive, KeepsTheBestPlanUnderEachAimWhenFull) {
  std::vector<Outcome> plans;
  for (int step = 1; step <= 200; ++step) plans.push_back(plan(10.0 * step, 1, 4e5 / step));
  Aim aim;
  aim.weights[Objective::resource] = 4;
  aim.weights[Objective::occupancy] = 1;
  EXPECT_THAT(prices(archive_of(plans, {.most_plans = 3, .aims = {aim}})), ElementsAre(10, 1000, 2000));
}

}  // namespace
}  // namespace stowage

#include "optimizer/choose.hpp"

#include <algorithm>
#include <random>

#include <gmock/gmock.h>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct Offer {
  double price = 0;
  int moves = 0;
  double hot_spots = 0;
};

/// A run whose "do nothing" costs 1000, and in which each move loses 1.
RunSummary run_of(std::vector<Offer> offers) {
  offers.insert(offers.begin(), {1000});
  RunSummary run;
  for (const Offer& offer : offers) {
    PlanSummary plan{.id = static_cast<int>(run.plans.size()), .moves = offer.moves};
    plan.objectives[Objective::resource] = offer.price;
    plan.objectives[Objective::loss] = offer.moves;
    plan.objectives[Objective::occupancy] = offer.hot_spots;
    run.plans.push_back(plan);
  }
  return run;
}

Objectives weights(double resource, double loss, double occupancy = 0) {
  return {{0, resource, 0, occupancy, 0, loss, 0}};
}

TEST(Choose, FindsACompromiseThatNoWeightedSumWould) {
  const RunSummary run = run_of({{100, 100}, {160, 60}, {200, 0}});
  EXPECT_EQ(choose(run, weights(1, 1)), 2);
  EXPECT_EQ(choose(run, weights(3, 1)), 1);
  EXPECT_EQ(choose(run, weights(1, 3)), 3);
  EXPECT_EQ(choose(run, weights(1e-9, 1e-9)), 2);
}

TEST(Choose, LetsTheLesserTermsDecideWhenTheLargestAreEqual) {
  const RunSummary run = run_of({{100, 100, 10}, {150, 10, 4}, {150, 11, 0}, {200, 0, 0}});
  EXPECT_EQ(choose(run, weights(1, 1, 1)), 3);
}

TEST(Choose, ScalesByNoLessThanTheResolution) {
  RunSummary run = run_of({{100, 5, 0.001}, {200, 5, 0}});
  EXPECT_EQ(choose(run, weights(1, 0, 2)), 2);
  run.resolution[Objective::occupancy] = 0.1;
  EXPECT_EQ(choose(run, weights(1, 0, 2)), 1);
}

TEST(Choose, BreaksTiesByFewestMovesEvenAcrossRounding) {
  EXPECT_EQ(choose(run_of({{0.3, 9}, {0.1 + 0.2, 4}, {0.31, 1}}), weights(1, 0)), 2);
}

TEST(Choose, GivesDoNothingOnlyWhenNoPlanIsWithinTheLimit) {
  const RunSummary run = run_of({{100, 30}, {150, 10}, {200, 3}});
  EXPECT_EQ(choose(run, weights(0, 1)), 3);
  EXPECT_EQ(choose(run, weights(1, 0), 10), 2);
  EXPECT_EQ(choose(run, weights(1, 0), 9), 3);
  EXPECT_EQ(choose(run, weights(1, 0), 2), 0);
  EXPECT_EQ(choose(run_of({}), weights(1, 0)), 0);
}

TEST(Choose, RefusesWeightsThatMeanNothing) {
  EXPECT_THROW(choose(run_of({{1, 1}}), weights(0, 0)), InputError);
  EXPECT_THROW(choose(run_of({{1, 1}}), weights(2, -1)), InputError);
}

TEST(Choose, OneWeightGivesThePlanWithFewestMovesAmongTheBestOnIt) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    RunSummary run = run_of(std::vector<Offer>(12));
    for (double& resolution : run.resolution.values) resolution = random() % 2 == 0 ? 0 : 1e9;
    for (PlanSummary& plan : run.plans) {
      plan.moves = static_cast<int>(random() % 20);
      for (double& value : plan.objectives.values) value = static_cast<double>(random() % 4) - 1;
    }
    for (const Objective objective : all_objectives) {
      const auto rank = [&](const PlanSummary& plan) {
        return std::pair(sense_of(objective) * plan.objectives[objective], plan.moves);
      };
      Objectives only;
      only[objective] = 2;
      const auto best = std::ranges::min_element(run.plans.begin() + 1, run.plans.end(), {}, rank);
      ASSERT_EQ(choose(run, only), best->id) << name_of(objective);
    }
  }
}

TEST(Strategies, PresetsDoWhatTheirNamesSay) {
  const RunSummary run = run_of({{100, 100, 9}, {130, 30, 3}, {190, 90, 0}, {200, 1, 5}});
  const auto strategies = strategies_of({});
  EXPECT_EQ(choose(run, strategies.at("cheapest")), 1);
  EXPECT_EQ(choose(run, strategies.at("balanced")), 2);
  EXPECT_EQ(choose(run, strategies.at("safest")), 3);
  EXPECT_EQ(choose(run, strategies.at("gentlest")), 4);
}

TEST(Strategies, TheSettingsAddToThePresetsAndReplaceThem) {
  const auto strategies =
      strategies_of({.strategies = {{"night", weights(5, 1)}, {"safest", weights(0, 1)}}});
  EXPECT_EQ(strategies.size(), 5);
  EXPECT_EQ(strategies.at("night"), weights(5, 1));
  EXPECT_EQ(strategies.at("safest"), weights(0, 1));
}

TEST(Menu, SpreadsOverTheFrontHoweverItsPlansCrowd) {
  std::vector<Offer> offers;
  for (int price = 100; price <= 1100; price += price < 200 ? 1 : 20)
    offers.push_back({1.0 * price, 1100 - price});
  const RunSummary run = run_of(offers);
  const std::vector<int> menu = menu_of(run);
  ASSERT_EQ(menu.size(), 8);
  EXPECT_EQ(menu.front(), 1);
  EXPECT_EQ(menu.back(), run.plans.back().id);
  EXPECT_THAT(menu, Contains(choose(run, strategies_of({}).at("balanced"))));
  for (std::size_t i = 1; i < menu.size(); ++i) {
    const int gap = run.plans[menu[i - 1]].moves - run.plans[menu[i]].moves;
    EXPECT_GE(gap, 60);
    EXPECT_LE(gap, 250);
  }
  EXPECT_THAT(menu_of(run, 2), ElementsAre(1, run.plans.back().id));
}

TEST(Menu, ListsEachPlanOfASmallFrontOnce) {
  EXPECT_THAT(menu_of(run_of({})), IsEmpty());
  EXPECT_THAT(menu_of(run_of({{100, 5}})), ElementsAre(1));
  EXPECT_THAT(menu_of(run_of({{100, 5}, {100, 5}, {200, 1}})), ElementsAre(1, 3));
}

}  // namespace
}  // namespace stowage

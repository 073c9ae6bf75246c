#include "optimizer/choose.hpp"

#include <algorithm>
#include <random>

#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "optimizer/choice_limits.hpp"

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

using LimitKind = ChoiceLimit::Kind;

TEST(ChoiceLimits, RuleOutPlansAgainstTodayOrOutright) {
  RunSummary run = run_of({{600, 90, 130}, {700, 50, 14}, {800, 30, 10}, {900, 10, 2}});
  run.plans[0].objectives[Objective::occupancy] = 10;
  const auto cheapest_within = [&](ChoiceLimit limit) {
    run.settings.choose.limits.objectives[Objective::occupancy] = limit;
    return choose_by(run, "cheapest");
  };
  EXPECT_EQ(cheapest_within({}), 3);
  EXPECT_EQ(cheapest_within({LimitKind::from_today, 4}), 2);
  EXPECT_EQ(cheapest_within({LimitKind::share, 0.39}), 3);
  EXPECT_EQ(cheapest_within({LimitKind::share, 0.4}), 2);
  EXPECT_EQ(cheapest_within({LimitKind::outright, 2}), 4);
  EXPECT_EQ(cheapest_within({LimitKind::outright, 1}), 0);
  EXPECT_EQ(menu_of(run).size(), 4);
  EXPECT_EQ(cheapest_within({LimitKind::none}), 1);
  run.settings.choose.limits.moves = {LimitKind::outright, 30};
  EXPECT_EQ(choose(run, weights(1, 0)), 3);
  EXPECT_EQ(choose(run, weights(1, 0), 50), 2);
}

TEST(ChoiceLimits, AreFloorsForWhatIsBestHighAndSharesGoByTodaysSize) {
  RunSummary run = run_of({{600}, {700}});
  for (PlanSummary& plan : run.plans) {
    plan.objectives[Objective::quality] = plan.id == 1 ? 0.7 : 0.8;
    plan.objectives[Objective::residual] = plan.id == 1 ? -20 : -50;
  }
  run.settings.choose.limits.objectives = {{Objective::quality, {}},
                                           {Objective::residual, {LimitKind::share, 0.5}}};
  EXPECT_THAT(missed_limits(run, run.plans[1]), ElementsAre(MissedLimit{Objective::residual, -20, -25},
                                                            MissedLimit{Objective::quality, 0.7, 0.8}));
  EXPECT_THAT(missed_limits(run, run.plans[2]), IsEmpty());
}

TEST(ChoiceLimits, TheNearestPlanMissesTheFewestByTheLeast) {
  RunSummary run = run_of({{600, 90}, {690, 55}, {710, 51}, {900, 10}});
  run.settings.choose.limits = {{{Objective::resource, {LimitKind::outright, 700}}},
                                {LimitKind::outright, 50}};
  EXPECT_EQ(nearest_to_limits(run), 2);
  EXPECT_THAT(missed_limits(run, run.plans[2]), ElementsAre(MissedLimit{std::nullopt, 55, 50}));
}

/// A move costs 1, and a unit of hot spots 10.
RunSummary steady_run_of(std::vector<Offer> offers) {
  RunSummary run = run_of(std::move(offers));
  run.steady_basis = SteadyBasis{};
  run.settings.choose.steady = {.move = 1, .occupancy = 10, .margin = 0.02};
  return run;
}

TEST(SteadyStrategy, TakesTheLeastSumWhateverElseIsOnTheFront) {
  std::vector<Offer> offers = {{600, 90, 13}, {700, 50, 1}, {800, 30, 0}};
  EXPECT_EQ(choose_by(steady_run_of(offers), "steady"), 2);
  offers.push_back({10, 5000, 900});
  EXPECT_EQ(choose_by(steady_run_of(offers), "steady"), 2);
  RunSummary run = steady_run_of(offers);
  run.settings.choose.limits.objectives[Objective::occupancy] = {};
  EXPECT_EQ(choose_by(run, "steady"), 3);
}

TEST(SteadyStrategy, MovesNothingUnlessThatGainsMoreThanTheMargin) {
  EXPECT_EQ(choose_by(steady_run_of({{970, 10}, {995, 1}}), "steady"), 0);
  EXPECT_EQ(choose_by(steady_run_of({{969, 10}, {995, 1}}), "steady"), 1);
  EXPECT_EQ(choose_by(steady_run_of({{1000, 0}}), "steady"), 0);
  EXPECT_EQ(choose_by(steady_run_of({}), "steady"), 0);
  EXPECT_EQ(choose_by(steady_run_of({{970, 10}, {999, 0}}), "steady"), 2) << "an empty node goes anyway";
}

TEST(SteadyStrategy, DoesTheDutiesWhateverTheyCost) {
  for (int PlanSummary::* duty : {&PlanSummary::left_pending, &PlanSummary::left_on_fatal_nodes}) {
    RunSummary run = steady_run_of({{980, 60}, {1000, 50, 1}, {1000, 50}});
    run.plans[0].*duty = 1;
    EXPECT_EQ(choose_by(run, "steady"), 3);
    run.settings.choose.steady.margin = 0.005;
    EXPECT_EQ(choose_by(run, "steady"), 1);
  }
}

TEST(SteadyStrategy, RefusesBadRatesAndYieldsToAConfigsOwnOfThatName) {
  RunSummary run = steady_run_of({{990, 10}});
  run.settings.choose.steady.loss = -1;
  EXPECT_THROW(choose_by(run, "steady"), InputError);
  EXPECT_THROW(choose_by(run_of({{1, 1}}), "steady"), InputError);
  run.settings.strategies["steady"] = weights(1, 0);
  EXPECT_EQ(choose_by(run, "steady"), 1);
  EXPECT_EQ(strategy_names({}).size(), strategies_of({}).size() + 1);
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

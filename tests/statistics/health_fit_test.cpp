#include "statistics/health_fit/health_fit.hpp"

#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "models/node_health.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/builders.hpp"

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

void add_rows(HealthHistory& history, double faults, int failures, int others) {
  history.signals.resize(1, {"faults"});
  for (int row = 0; row < failures + others; ++row) {
    history.signals[0].values.push_back(faults);
    history.failed.push_back(row < failures);
  }
}

/// Two by two, so that the fit is known exactly: the odds are 1 to 9 without a fault, and 2 to 3 with one.
HealthHistory two_groups() {
  HealthHistory history;
  add_rows(history, 0, 10, 90);
  add_rows(history, 1, 20, 30);
  return history;
}

TEST(HealthFit, GivesTheLogOddsRatioAndItsError) {
  const HealthFit fit = fit_health(two_groups(), {});
  EXPECT_NEAR(fit.model.intercept, std::log(1.0 / 9), 1e-12);
  EXPECT_NEAR(fit.intercept_error, std::sqrt(1.0 / 10 + 1.0 / 90), 1e-7);
  EXPECT_NEAR(fit.model.terms.at(0).weight, std::log(6), 1e-12);
  EXPECT_NEAR(fit.weight_errors.at(0), std::sqrt(1.0 / 10 + 1.0 / 90 + 1.0 / 20 + 1.0 / 30), 1e-7);
  EXPECT_THAT(fit.warnings, ElementsAre());
  EXPECT_NEAR(fit_health(two_groups(), {.log1p = true}).model.terms[0].weight, std::log(6) / std::log(2),
              1e-12);
}

TEST(HealthFit, PenalisesWeightsPerStandardDeviation) {
  constexpr double l2 = 5;
  const HealthModel model = fit_health(two_groups(), {.l2 = l2}).model;
  const double weight = model.terms[0].weight;
  const auto chance = [&](double faults) { return 1 / (1 + std::exp(-model.intercept - weight * faults)); };
  // At the optimum, the likelihood's slope is 0 in the intercept and matches the penalty's in the weight.
  EXPECT_NEAR(100 * chance(0) + 50 * chance(1), 30, 1e-9);
  EXPECT_NEAR(20 - 50 * chance(1), l2 * weight * 2 / 9, 1e-9);
}

TEST(HealthFit, MoreFaultsLowerANodesHealth) {
  testing::Sketch sketch;
  sketch.settings.health.model = fit_health(two_groups(), {.log1p = true}).model;
  sketch.add_node("a").signals["faults"] = 0;
  sketch.add_node("b").signals["faults"] = 1;
  sketch.add_node("c").signals["faults"] = 9;
  sketch.add_node("dead").ready = false;
  sketch.add_node("unmeasured");
  const std::vector<NodeHealth> nodes = assess_nodes(sketch.snapshot(), sketch.settings);
  EXPECT_NEAR(nodes[0].probability, 0.9, 1e-9);
  EXPECT_NEAR(nodes[1].probability, 0.6, 1e-9);
  EXPECT_EQ(nodes[2].grade, Grade::fatal);
  EXPECT_EQ(nodes[3].grade, Grade::fatal);
  EXPECT_EQ(nodes[3].probability, 0);
  EXPECT_NEAR(nodes[4].probability, 1 / (1 + std::cbrt(6) / 9), 1e-9);
  EXPECT_THAT(signal_gaps(sketch.snapshot(), sketch.settings.health.model),
              ElementsAre(HasSubstr("no faults for 1 of 5 nodes (unmeasured)")));
}

TEST(HealthFit, SurvivesSeparation) {
  for (const int failures_without_faults : {0, 10}) {
    HealthHistory history;
    add_rows(history, 0, failures_without_faults, 90);
    add_rows(history, 1, 20, 0);
    const HealthFit fit = fit_health(history, {});
    EXPECT_THAT(fit.warnings, ElementsAre(AllOf(HasSubstr("perfect separation"), HasSubstr("from faults"))));
    EXPECT_EQ(fit.model, fit_health(history, {.l2 = 1}).model);
    EXPECT_GT(fit.model.terms[0].weight, 3);
  }
}

TEST(HealthFit, LeavesOutConstantEmptyAndRedundantSignals) {
  HealthHistory history = two_groups();
  std::vector<double> twice = history.signals[0].values;
  for (double& value : twice) value = 2 * value + 0.1;
  history.signals.push_back({"flat", std::vector(150, 0.1)});
  history.signals.back().values[7] = NAN;
  history.signals.push_back({"empty", std::vector<double>(150, NAN)});
  history.signals.push_back({"twice", twice});
  const HealthFit fit = fit_health(history, {});
  ASSERT_EQ(fit.model.terms.size(), 1);
  EXPECT_NEAR(fit.model.terms[0].weight, std::log(6), 1e-12);
  EXPECT_THAT(fit.warnings, ElementsAre(HasSubstr("flat, which is constant"), HasSubstr("left out empty"),
                                        HasSubstr("twice, which follows")));
}

TEST(HealthFit, LearnsNothingFromHeldOutRows) {
  HealthHistory history = two_groups();
  add_rows(history, NAN, 1, 1);
  const HealthModel alone = fit_health(history, {}).model;
  history.times.resize(history.failed.size(), 1);
  add_rows(history, 50, 3, 4);
  history.times.resize(history.failed.size(), 2);
  const HealthFit fit = fit_health(history, {.split = 2});
  EXPECT_EQ(fit.model, alone);
  EXPECT_NEAR(*fit.model.terms[0].typical, 1.0 / 3, 1e-12);
  EXPECT_EQ(fit.held_out->all.rows, 7);
  EXPECT_THAT(fit.warnings, Contains(HasSubstr("faults is missing in 2 of 159 rows")));
}

TEST(HealthFit, SaysWhenThereIsNothingToLearn) {
  const auto refusal = [](double faults, int failures, const HealthFitOptions& options = {}) {
    HealthHistory history{.times = std::vector<double>(failures + 5, 1)};
    add_rows(history, faults, failures, 5);
    return testing::refusal_of([&] { fit_health(history, options); });
  };
  EXPECT_THAT(refusal(1, 0), HasSubstr("none of the 5 training rows are failures"));
  EXPECT_THAT(refusal(1, 2), HasSubstr("every signal is constant"));
  EXPECT_THAT(refusal(1, 2, {.split = 1}), HasSubstr("no row comes before the split"));
  EXPECT_THAT(refusal(-1, 2, {.log1p = true}), HasSubstr(R"(faults: "-1" has no log1p)"));
}

TEST(HealthFit, UsuallyHoldsOutTheLastThreeTenths) {
  EXPECT_EQ(usual_split({10, 9, 8, 7, 6, 5, 4, 3, 2, 1}), 8);
  EXPECT_EQ(usual_split({1, 2, 2, 2, 2}), 2);
  EXPECT_EQ(usual_split({3, 3}), std::nullopt);
}

TEST(Assessment, AgreesWithCountingEveryPair) {
  std::mt19937 random(1);
  std::vector<Prediction> rows(400);
  for (Prediction& row : rows) {
    const auto level = static_cast<unsigned>(random() % 12);
    row = {level - 8.0, random() % 20 < level};
  }
  double in_order = 0;
  double pairs = 0;
  double brier = 0;
  for (const Prediction& row : rows) {
    brier += std::pow(1 / (1 + std::exp(-row.log_odds)) - (row.failed ? 1 : 0), 2) / 400;
    for (const Prediction& other : rows) {
      if (!row.failed || other.failed) continue;
      ++pairs;
      in_order += row.log_odds == other.log_odds ? 0.5 : static_cast<double>(row.log_odds > other.log_odds);
    }
  }
  const Assessment found = assess_predictions(rows, 0.5);
  EXPECT_NEAR(found.auc->value, in_order / pairs, 1e-12);
  EXPECT_FALSE(found.auc->near_chance);
  EXPECT_NEAR(found.brier, brier, 1e-12);
  EXPECT_DOUBLE_EQ(found.base_brier, 0.25);
  int banded = 0;
  for (const Assessment::Band& band : found.calibration) banded += band.rows;
  EXPECT_EQ(banded, 400);
}

TEST(Assessment, DoubtsTooFewRowsAndNeedsBothOutcomes) {
  EXPECT_TRUE(assess_predictions({{1, true}, {0, false}, {-1, false}}, 0.5).auc->near_chance);
  EXPECT_FALSE(assess_predictions({{1, false}, {0, false}}, 0.5).auc);
}

}  // namespace
}  // namespace stowage

#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "optimizer/optimize.hpp"
#include "planner/inspect.hpp"
#include "planner/verify.hpp"
#include "tests/support/builders.hpp"
#include "tests/support/oracle.hpp"

namespace stowage::testing {

inline Settings with_little_effort(Settings settings, int evaluations = 12, double effort = 0.05) {
  settings.search.evaluations = evaluations;
  settings.search.effort = effort;
  return settings;
}

/// The result of `optimize`, held to what every run promises: each plan passes the verifier and the oracle
/// with the figures that the run gives, and the only warnings about the input are those that `inspect` has
/// too.
struct Front {
  Front(const Snapshot& snapshot, const Settings& settings, RunControl control = {.threads = 1}) {
    std::vector<std::string> warnings;
    control.warn = [&](const std::string& warning) {
      if (warning.starts_with("the run to start from")) {
        why_searched = warning;
      } else if (warning.find("bought") != std::string::npos) {
        about_buying.push_back(warning);
      } else if (!warning.starts_with("some plans keep no worker")) {
        warnings.push_back(warning);
      }
    };
    run = optimize(snapshot, settings, control);
    EXPECT_EQ(warnings, inspect(snapshot, settings).warnings);
    for (const PlanSummary& summary : run.summary.plans) {
      const Plan plan = named_plan(run.summary, run.roster, summary.id, run.steps.at(summary.id));
      Verdict verdict = verify(snapshot, settings, plan, control.extensions);
      verdict.summary.id = summary.id;
      verdict.summary.least_moves = summary.least_moves;
      EXPECT_LE(summary.least_moves.value_or(0), summary.moves) << "plan " << summary.id;
      EXPECT_EQ(verdict.violation ? verdict.violation->message : "", "") << "plan " << summary.id;
      EXPECT_EQ(verdict.summary.objectives.values, summary.objectives.values) << "plan " << summary.id;
      EXPECT_EQ(verdict.summary, summary) << "plan " << summary.id;
      Oracle oracle(snapshot, settings);
      EXPECT_EQ(oracle.replay(plan), "") << "plan " << summary.id;
      EXPECT_EQ(plan.notes.outages, verdict.outages) << "plan " << summary.id;
      EXPECT_EQ(plan.notes.outages.size(), settings.live_migration ? 0 : oracle.outages().size())
          << "plan " << summary.id;
      if (summary.id > 0) plans.push_back(plan);
    }
    EXPECT_FALSE(plans.empty());
  }

  explicit Front(const Sketch& sketch) : Front(sketch.snapshot(), sketch.settings) {}

  /// The plan with the fewest moves among the best on one objective.
  const Plan& best(Objective objective) const {
    return *std::ranges::min_element(plans, {}, [&](const Plan& plan) {
      return std::pair(sense_of(objective) * plan.objectives[objective], moves_of(plan).size());
    });
  }

  /// The moves of all plans, one after another.
  std::vector<std::string> every_move() const {
    std::vector<std::string> moves;
    for (const Plan& plan : plans) std::ranges::copy(moves_of(plan), std::back_inserter(moves));
    return moves;
  }

  Run run;
  std::string why_searched;               ///< The warning, if mending an earlier run was not enough.
  std::vector<std::string> about_buying;  ///< The warnings of what must or cannot be bought.
  std::vector<Plan> plans;                ///< Without "do nothing".
};

}  // namespace stowage::testing

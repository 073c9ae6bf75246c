#include "optimizer/prospect.hpp"

#include <algorithm>

#include "cluster/profile.hpp"
#include "optimizer/policy.hpp"
#include "optimizer/task.hpp"
#include "optimizer/work_budget.hpp"
#include "planner/exposure.hpp"

namespace stowage {
namespace {

/// Less than this share of today's price is not worth a word.
constexpr double least_further_saving = 0.02;

}  // namespace

std::optional<Prospect> profile_prospect(const Snapshot& snapshot, const Settings& settings,
                                         double cheapest_price) {
  Settings profile = with_production_profile(settings, traits_of(snapshot));
  profile.survive = std::max(profile.survive, settings.survive);
  if (profile.allow == settings.allow) return std::nullopt;
  const Problem as_run(snapshot, settings);
  const double today = as_run.price_today();
  const double to_beat = cheapest_price - std::max(today - cheapest_price, least_further_saving * today);
  if (to_beat <= 0) return std::nullopt;

  const Model model(snapshot, profile);
  if (model.problem().movable().size() == as_run.movable().size()) return std::nullopt;
  const Work work = WorkBudget(model.problem()).policy_work;
  const std::uint64_t seed = settings.search.seed;
  const Outcome start = plan_duties(model, seed, {work});
  const Planner planner(model, start.steps);
  if (planner.price_bound() > to_beat) return std::nullopt;
  const PolicySpace space(model, planner.price_bound(), start.summary.objectives[Objective::resource]);
  TaskResult found =
      run_task(planner, {.aim = space.extreme(Objective::resource), .seed = seed, .work = work}, {});
  if (found.plans.empty()) return std::nullopt;
  Outcome& plan = found.plans.front();
  if (plan.summary.objectives[Objective::resource] > to_beat) return std::nullopt;
  add_exposure(model, plan.steps, plan.summary);
  return Prospect{plan.summary.objectives[Objective::resource], plan.summary.moves,
                  static_cast<int>(plan.steps.outages.size())};
}

}  // namespace stowage

#include "optimizer/run_plans.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <set>

#include "base/parallel.hpp"
#include "planner/bounds/move_bound.hpp"
#include "planner/bounds/whole_nodes.hpp"
#include "planner/exposure.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

/// The bounds are for the pods that the first plan places and rescues, and a later plan may have chosen
/// others.
bool bounds_hold_for(const Outcome& plan, const Outcome& start, const Relaxation& bounds) {
  return std::ranges::includes(start.steps.left_pending, plan.steps.left_pending) &&
         start.steps.left_on_fatal_nodes == plan.steps.left_on_fatal_nodes &&
         plan.summary.objectives[Objective::resource] >= bounds.price_bound() * (1 - 1e-9);
}

}  // namespace

void add_plans(Run& run, const Model& model, const Relaxation& bounds, const Outcome& today,
               const Outcome& start, const Archive& archive, const Effort& limit) {
  std::vector<Outcome> plans = archive.plans();
  const double cheapest = plans.front().summary.objectives[Objective::resource];
  const bool bounded = bounds_hold_for(plans.front(), start, bounds);
  std::optional<MoveBound> move_bound;
  const auto expose = [&](int at) { add_exposure(model, plans[at].steps, plans[at].summary); };
  std::set<int> vital = {0, archive.ladder().back()};
  for (const Aim& aim : archive.shape().aims) vital.insert(archive.best_under(aim));
  std::atomic<Clock::duration> last_took{};
  const auto expose_in_time = [&](int at) {
    const Clock::time_point began = Clock::now();
    if (limit.deadline && began + last_took.load() >= *limit.deadline) return;
    expose(at);
    last_took = Clock::now() - began;
  };
  // The bounds may keep both cores busy, and a plan whose losses are not played through is lost.
  Effort for_bounds = limit;
  if (limit.deadline) *for_bounds.deadline -= (*limit.deadline - Clock::now()) / 2;
  std::vector<std::function<void()>> jobs;
  jobs.reserve(plans.size() + 3);
  for (const int at : vital) jobs.emplace_back([&, at] { expose(at); });
  jobs.emplace_back([&] { run.roster = roster_of(model.problem()); });
  jobs.emplace_back([&] { move_bound.emplace(bounds, for_bounds); });
  if (bounded) {
    jobs.emplace_back([&] {
      const double bound = std::min(whole_node_bound(bounds, cheapest, for_bounds), cheapest);
      run.summary.price_bound = std::floor(bound * 1e6) / 1e6;
    });
  }
  // The dearer a plan, the more room it has, and the quicker its losses are played through.
  for (int at = static_cast<int>(plans.size()) - 1; at > 0; --at) {
    if (!vital.contains(at)) jobs.emplace_back([&, at] { expose_in_time(at); });
  }
  side_by_side(jobs);

  const auto add = [&](Outcome plan) {
    plan.summary.id = static_cast<int>(run.steps.size());
    run.summary.plans.push_back(std::move(plan.summary));
    run.steps.push_back(std::move(plan.steps));
  };
  add(today);
  for (Outcome& plan : plans) {
    if (!plan.summary.exposure) continue;
    if (move_bound && move_bound->is_known() && bounds_hold_for(plan, start, bounds))
      plan.summary.least_moves = move_bound->at(plan.summary.objectives[Objective::resource]);
    add(std::move(plan));
  }
}

}  // namespace stowage

#include "optimizer/steady.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "cluster/input_error.hpp"
#include "optimizer/choice_limits.hpp"

namespace stowage {
namespace {

double rate_or(std::optional<double> given, double usual) {
  if (given && (!std::isfinite(*given) || *given < 0))
    throw InputError("the rates of the strategy steady must be 0 or more");
  return given.value_or(usual);
}

const SteadyBasis& basis_in(const RunSummary& run) {
  if (!run.steady_basis) {
    throw InputError(
        "the strategy steady needs figures that a run of release 0.1 lacks; optimize its snapshot again");
  }
  return *run.steady_basis;
}

}  // namespace

Tariff::Tariff(const SteadyRates& given, const SteadyBasis& basis)
    : move(rate_or(given.move, 0.1 * basis.pod_price)), margin(rate_or(given.margin, 0.05)) {
  const auto set = [&](Objective objective, std::optional<double> rate, double pods, double count = 1) {
    rates[objective] = rate_or(rate, pods * basis.pod_price);
    counts[objective] = count;
  };
  set(Objective::resource, 1, 0);
  set(Objective::loss, given.loss, 0.1);
  set(Objective::occupancy, given.occupancy, 5);
  set(Objective::health, given.health, 5, basis.pods);
  set(Objective::quality, given.quality, 0.1, basis.wishes);
  set(Objective::residual, given.residual, 1, basis.terminating / 100.0);
  // It mostly repeats the price.
  set(Objective::utilization, given.utilization, 0, 100);
}

Tariff::Tariff(const RunSummary& run) : Tariff(run.settings.choose.steady, basis_in(run)) {}

double Tariff::cost(const PlanSummary& plan, const PlanSummary& today) const {
  double sum = move * plan.moves;
  for (const Objective each : all_objectives)
    sum += weight(each) * sense_of(each) * (plan.objectives[each] - today.objectives[each]);
  return sum;
}

bool has_duties(const RunSummary& run) {
  const auto left = [](const PlanSummary& plan) { return plan.left_pending + plan.left_on_fatal_nodes; };
  return run.plans.size() > 1 && (left(run.plans[1]) < left(run.plans[0]) || basis_in(run).floor_due);
}

SteadyChoice choose_steadily(const RunSummary& run) {
  const Tariff tariff(run);
  std::vector<const PlanSummary*> within;
  for (const PlanSummary& plan : run.plans) {
    if ((plan.id > 0 || !has_duties(run)) && missed_limits(run, plan).empty()) within.push_back(&plan);
  }
  if (within.empty()) return {};
  // The first of equals wins, and "do nothing" comes first.
  const auto cost = [&](const PlanSummary* plan) { return tariff.cost(*plan, run.plans[0]); };
  const PlanSummary* gentle = std::ranges::min(
      within, {}, [&](const PlanSummary* plan) { return std::pair(plan->moves, cost(plan)); });
  const PlanSummary* best = std::ranges::min(
      within, {}, [&](const PlanSummary* plan) { return std::pair(cost(plan), plan->moves); });
  return {gentle->id, best->id, cost(gentle) - cost(best),
          tariff.margin * gentle->objectives[Objective::resource]};
}

}  // namespace stowage

#include "optimizer/choice_limits.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace stowage {
namespace {

/// Scores are rounded to this, so a plan that leaves an objective as it is may be off by as much.
constexpr double score_rounding = 1e-9;

double limited_value(const PlanSummary& plan, std::optional<Objective> objective) {
  return objective ? plan.objectives[*objective] : plan.moves;
}

double as_number(const ChoiceLimit& limit, double today) {
  if (limit.kind == ChoiceLimit::Kind::outright) return limit.amount;
  return today + limit.amount * (limit.kind == ChoiceLimit::Kind::share ? std::abs(today) : 1);
}

}  // namespace

std::vector<MissedLimit> missed_limits(const RunSummary& run, const PlanSummary& plan,
                                       std::optional<int> max_moves) {
  std::vector<MissedLimit> missed;
  const auto check = [&](std::optional<Objective> objective, const ChoiceLimit& given) {
    if (given.kind == ChoiceLimit::Kind::none) return;
    const double value = limited_value(plan, objective);
    const double limit = as_number(given, limited_value(run.plans.at(0), objective));
    const double beyond = (objective ? sense_of(*objective) : 1) * (value - limit);
    if (std::isnan(beyond) || beyond > score_rounding * (2 + 1e-3 * std::abs(value)))
      missed.push_back({objective, value, limit});
  };
  const ChoiceLimits& limits = run.settings.choose.limits;
  for (const auto& [objective, limit] : limits.objectives) check(objective, limit);
  check(std::nullopt,
        max_moves ? ChoiceLimit{ChoiceLimit::Kind::outright, static_cast<double>(*max_moves)} : limits.moves);
  return missed;
}

int nearest_to_limits(const RunSummary& run) {
  if (run.plans.size() < 2) return 0;
  const auto distance = [&](const PlanSummary& plan) {
    const std::vector<MissedLimit> missed = missed_limits(run, plan);
    double shares = 0;
    for (const MissedLimit& miss : missed) {
      const auto value = [&](const PlanSummary& each) { return limited_value(each, miss.objective); };
      const auto [least, most] = std::ranges::minmax_element(run.plans, {}, value);
      if (const double range = value(*most) - value(*least); range > 0)
        shares += std::abs(miss.value - miss.limit) / range;
    }
    return std::pair(missed.size(), shares);
  };
  std::vector<std::pair<std::size_t, double>> distances;
  for (const PlanSummary& plan : std::span(run.plans).subspan(1)) distances.push_back(distance(plan));
  return 1 + static_cast<int>(std::ranges::min_element(distances) - distances.begin());
}

}  // namespace stowage

#include "service/loop/worth.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "optimizer/choice_limits.hpp"
#include "optimizer/choose.hpp"
#include "optimizer/steady.hpp"

namespace stowage::service {
namespace {

/// A loop may well have replaced a node again before a longer time has passed.
constexpr double longest_payback_hours = 24;

double price_of(const PlanSummary& plan) { return plan.objectives[Objective::resource]; }

}  // namespace

RunSummary charged_for_filling(const Run& run, const std::map<std::string, double>& nodes) {
  RunSummary summary = run.summary;
  for (PlanSummary& plan : summary.plans) {
    std::set<std::int32_t> targets;
    for (const auto& wave : run.steps[plan.id].waves) {
      for (const PlanSteps::Step& step : wave) {
        if (run.roster.pods[step.pod].node >= 0) targets.insert(step.to);
      }
    }
    for (const std::int32_t target : targets) {
      if (const auto node = nodes.find(run.roster.nodes[target]); node != nodes.end())
        plan.objectives[Objective::resource] += node->second;
    }
  }
  return summary;
}

Run thinned_for_rounds(Run run, int picked) {
  const Tariff tariff(run.summary);
  const std::vector<PlanSummary> plans = std::exchange(run.summary.plans, {});
  const auto best_within = [&](int moves) {
    return std::ranges::min(plans, {},
                            [&](const PlanSummary& plan) {
                              return std::pair(plan.moves > moves, tariff.cost(plan, plans.front()));
                            })
        .id;
  };
  const int best = best_within(std::numeric_limits<int>::max());
  std::set<int> ids{0, plans.size() > 1 ? 1 : 0, picked, best};
  for (const int part : {2, 4, 8}) ids.insert(best_within(plans[best].moves / part));
  std::vector<PlanSteps> steps = std::exchange(run.steps, {});
  for (const int id : ids) {
    run.summary.plans.emplace_back(plans[id]).id = static_cast<int>(run.steps.size());
    run.steps.push_back(std::move(steps[id]));
  }
  return run;
}

Pick pick_worthwhile(const RunSummary& run, const Bar& bar) {
  const Tariff tariff(run);
  const PlanSummary& today = run.plans.front();
  const auto cost = [&](const PlanSummary& plan) { return std::pair(tariff.cost(plan, today), plan.moves); };
  const PlanSummary* base = &today;
  for (const PlanSummary& plan : run.plans) {
    if (plan.moves == 0 && !plan.purchase && price_of(plan) < price_of(*base) &&
        missed_limits(run, plan).empty())
      base = &plan;
  }
  const auto saving = [&](const PlanSummary& plan) { return 1 - price_of(plan) / price_of(*base); };
  // Placing Pending pods has a cost that is not the consolidation's.
  double cost_of_base = cost(*base).first;
  for (const PlanSummary& plan : std::span(run.plans).subspan(1)) {
    if (base == &today && plan.moves == 0 && !plan.purchase && price_of(plan) == price_of(today))
      cost_of_base = cost(plan).first;
  }

  std::vector<PlanSummary> left = run.plans;
  std::string why_not;
  // The first test that leaves no plan gives the reason.
  const auto require = [&](auto passes, auto describe_best) {
    if (left.empty()) return;
    const PlanSummary cheapest = std::ranges::min(left, {}, price_of);
    std::erase_if(left, std::not_fn(passes));
    if (left.empty()) why_not = describe_best(cheapest);
  };
  using Any = const PlanSummary&;
  const auto saves = [&](Any plan) { return fmt::format("a plan would save {:.1f}%", 100 * saving(plan)); };
  require([&](Any plan) { return saving(plan) > 1e-9; },
          [](Any) { return std::string("no plan is cheaper"); });
  require([&](Any plan) { return saving(plan) >= bar.min_saving; },
          [&](Any plan) {
            return fmt::format("{}, under the least of {:g}%", saves(plan), 100 * bar.min_saving);
          });
  require([&](Any plan) { return missed_limits(run, plan).empty(); },
          [&](Any plan) { return saves(plan) + ", but is beyond choose.limits"; });
  const auto pays_for_its_moves = [&](Any plan) {
    return price_of(*base) - price_of(plan) >
           tariff.move * plan.moves + tariff.weight(Objective::loss) * plan.objectives[Objective::loss];
  };
  require(pays_for_its_moves, [&](Any plan) {
    return fmt::format("{}, which does not pay for its {}", saves(plan), counted(plan.moves, "move"));
  });
  require([&](Any plan) { return cost(plan).first < cost_of_base; },
          [&](Any plan) {
            return saves(plan) +
                   ", which does not pay for its moves with its hot spots, risk and unmet wishes";
          });
  require(
      [](Any plan) {
        return !plan.purchase || plan.purchase->payback_hours.value_or(0) <= longest_payback_hours;
      },
      [&](Any plan) {
        return saves(plan) + ", but old and new nodes side by side would cost a day of that";
      });
  require([&](Any plan) { return plan.moves <= bar.most_moves; },
          [&](Any plan) {
            return fmt::format("{}, but the day's budget has only {} left", saves(plan),
                               counted(bar.most_moves, "move"));
          });
  require(
      [&](Any plan) {
        return !plan.purchase || !bar.hours_left || plan.purchase->overlap_hours <= *bar.hours_left;
      },
      [&](Any plan) { return saves(plan) + ", but would not end within the window"; });
  if (left.empty()) return {base->id, why_not};

  const std::string& strategy = run.settings.choose.strategy;
  if (strategy.empty() || is_steady(strategy, run.settings)) return {std::ranges::min(left, {}, cost).id};
  RunSummary among = run;
  among.plans = std::move(left);
  among.plans.insert(among.plans.begin(), today);
  return {choose_by(among, strategy)};
}

}  // namespace stowage::service

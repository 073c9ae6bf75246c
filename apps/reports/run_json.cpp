#include <array>

#include "apps/reports/blockers.hpp"
#include "apps/reports/inspection.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/reports/run_report.hpp"
#include "optimizer/choose.hpp"

namespace stowage {
namespace {

constexpr std::array<std::string_view, 3> names_of_stops = {"finished", "time_limit", "interrupted"};

Json menu_json(const RunReader& reader) {
  const RunSummary& run = reader.summary();
  std::vector<int> ids = menu_of(run);
  std::erase(ids, 0);
  ids.insert(ids.begin(), 0);
  auto strategies = strategies_choosing(run);
  return Json::list(ids, [&](int id) {
    const PlanSummary& plan = run.plans.at(id);
    Json json = listed_plan_json(reader, plan);
    json.add("price", plan.objectives[Objective::resource]);
    json.add("saved", saving_of(run, plan));
    json.add("strategies", Json::list(strategies[id]));
    return json;
  });
}

}  // namespace

Json listed_plan_json(const RunReader& reader, const PlanSummary& plan) {
  Json json(plan);
  json.add("start_first_moves", start_first_moves(reader, plan.id));
  return json;
}

Json run_json(const RunReader& reader) {
  const RunSummary& run = reader.summary();
  const auto baseline_json = [](const Baseline& each) {
    return Json::object({{"name", each.name}, {"result", Json(each.result)}});
  };
  return Json::object({{"fingerprint", run.fingerprint},
                       {"stop", names_of_stops.at(static_cast<std::size_t>(run.stop))},
                       {"resumable", reader.resumable()},
                       {"evaluations", run.evaluations},
                       {"verified_plans", static_cast<int>(run.plans.size()) - 1},
                       {"relative_prices", run.relative_prices},
                       {"health_is_a_prior", health_is_a_prior(run.settings)},
                       {"default_strategy", default_strategy_of(run.settings)},
                       {"menu", menu_json(reader)},
                       {"price_bound", run.price_bound ? Json(*run.price_bound) : Json()},
                       {"baselines", Json::list(run.baselines, baseline_json)},
                       {"blockers", Json::list(run.blockers, blocker_json)},
                       {"excused", Json::list(run.excused)}});
}

}  // namespace stowage

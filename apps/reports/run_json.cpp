#include <array>

#include "apps/reports/bill_report.hpp"
#include "apps/reports/blockers.hpp"
#include "apps/reports/inspection.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/reports/purchase.hpp"
#include "apps/reports/run_report.hpp"
#include "apps/reports/sizing_report.hpp"
#include "optimizer/choose.hpp"

namespace stowage {
namespace {

constexpr std::array<std::string_view, 3> names_of_stops = {"finished", "time_limit", "interrupted"};

/// Reads the roster and the snapshot once, and only for a run that adds nodes.
class PlanLister {
 public:
  explicit PlanLister(const RunReader& reader)
      : reader_(reader), run_(reader.summary()), money_(run_.relative_prices) {
    if (cheapest_plan(run_, true) == nullptr) return;
    roster_ = reader.roster();
    snapshot_ = reader.snapshot();
  }

  Json listed(const PlanSummary& plan) const {
    Json document(plan);
    document.add("start_first_moves", start_first_moves(reader_, plan.id));
    document.add("monthly_price", money_.monthly(plan.objectives[Objective::resource]));
    document.add("monthly_saving", money_.monthly(price_saved_by(run_, plan)));
    document.add("purchase", purchase_of(plan));
    return document;
  }

  Json in_menu(const PlanSummary& plan) const {
    Json document = listed(plan);
    document.add("price", plan.objectives[Objective::resource]);
    document.add("saved", saving_of(run_, plan));
    return document;
  }

 private:
  Json purchase_of(const PlanSummary& plan) const {
    if (!plan.purchase) return {};
    const Plan named = named_plan(run_, roster_, plan.id, {.provision = reader_.steps(plan.id).provision});
    return purchase_json(new_node_groups(snapshot_, named.provision), *plan.purchase, money_);
  }

  const RunReader& reader_;
  const RunSummary& run_;
  Money money_;
  Roster roster_;
  Snapshot snapshot_;
};

Json menu_json(const RunSummary& run, const PlanLister& lister) {
  std::vector<int> ids = menu_of(run);
  std::erase(ids, 0);
  ids.insert(ids.begin(), 0);
  auto strategies = strategies_choosing(run);
  return Json::list(ids, [&](int id) {
    Json document = lister.in_menu(run.plans.at(id));
    document.add("strategies", Json::list(strategies[id]));
    return document;
  });
}

Json ladder_json(const RunSummary& run, const PlanLister& lister) {
  const PlanSummary* with = cheapest_plan(run, true);
  const PlanSummary* without = cheapest_plan(run, false);
  if (with == nullptr) return {};
  return Json::object({{"today", lister.in_menu(run.plans.at(0))},
                       {"without_new_nodes", without == nullptr ? Json() : lister.in_menu(*without)},
                       {"with_new_nodes", lister.in_menu(*with)}});
}

}  // namespace

Json plans_json(const RunReader& reader) {
  const PlanLister lister(reader);
  return Json::list(reader.summary().plans, [&](const PlanSummary& plan) { return lister.listed(plan); });
}

Json run_json(const RunReader& reader) {
  const RunSummary& run = reader.summary();
  const PlanLister lister(reader);
  const Money money(run.relative_prices);
  const auto baseline_json = [&](const Baseline& each) {
    Json result(each.result);
    result.add("monthly_price", money.monthly(each.result.objectives[Objective::resource]));
    return Json::object({{"name", each.name}, {"result", result}});
  };
  return Json::object({{"fingerprint", run.fingerprint},
                       {"stop", names_of_stops.at(static_cast<std::size_t>(run.stop))},
                       {"resumable", reader.resumable()},
                       {"evaluations", run.evaluations},
                       {"verified_plans", static_cast<int>(run.plans.size()) - 1},
                       {"relative_prices", run.relative_prices},
                       {"health_is_a_prior", health_is_a_prior(run.settings)},
                       {"default_strategy", default_strategy_of(run.settings)},
                       {"menu", menu_json(run, lister)},
                       {"ladder", ladder_json(run, lister)},
                       {"what_if", sizing_worth_json(run)},
                       {"cost", run.bill ? bill_json(*run.bill, money) : Json()},
                       {"price_bound", run.price_bound ? Json(*run.price_bound) : Json()},
                       {"monthly_price_bound", run.price_bound ? money.monthly(*run.price_bound) : Json()},
                       {"baselines", Json::list(run.baselines, baseline_json)},
                       {"blockers", Json::list(run.blockers, blocker_json)},
                       {"excused", Json::list(run.excused)}});
}

}  // namespace stowage

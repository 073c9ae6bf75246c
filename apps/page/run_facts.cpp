#include "apps/page/run_facts.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "apps/reports/inspection.hpp"
#include "apps/text/money.hpp"
#include "base/phrases.hpp"
#include "cluster/usage.hpp"
#include "formats/config/choices.hpp"
#include "optimizer/choice_limits.hpp"
#include "optimizer/choose.hpp"
#include "optimizer/steady.hpp"
#include "scheduler/explain.hpp"

namespace stowage {
namespace {

constexpr std::array<std::string_view, 3> stop_names = {"finished", "time_limit", "interrupted"};

Json priced_line(const PlanSummary& plan, Money money) {
  Json json(plan);
  json.add("price", money.shown(plan.objectives[Objective::resource]));
  return json;
}

Json purchase_line(const std::optional<Purchase>& purchase) {
  if (!purchase) return {};
  return Json::object({{"nodes", purchase->nodes},
                       {"overlap_hours", purchase->overlap_hours},
                       {"overlap_cost", purchase->overlap_cost()},
                       {"payback_hours", purchase->payback_hours ? Json(*purchase->payback_hours) : Json()}});
}

Json plan_line(const RunSummary& run, const PlanSummary& plan, const PlanSteps& steps,
               const NodeLoads& loads) {
  int first = 0;
  for (const auto& wave : steps.waves)
    first += static_cast<int>(std::ranges::count_if(wave, &PlanSteps::Step::start_first));
  const auto is_old = [&](NodeId node) { return node < run.plans[0].nodes; };
  Json json = priced_line(plan, Money(run.relative_prices));
  json.add("released", static_cast<int>(std::ranges::count_if(steps.release, is_old)));
  json.add("purchase", purchase_line(plan.purchase));
  json.add("start_first_moves", first);
  json.add("hot_nodes", static_cast<int>(std::ranges::count(loads.hot, 1)));
  return json;
}

void add_front(Json& json, const RunSummary& run, std::span<const PlanSteps> steps,
               std::span<const NodeLoads> loads) {
  const Money money(run.relative_prices);
  json.add("plans", Json::list(run.plans, [&](const auto& plan) {
             return plan_line(run, plan, steps[plan.id], loads[plan.id]);
           }));
  json.add("survive", survive_names.at(static_cast<std::size_t>(run.settings.survive)));
  json.add("excused", Json::list(run.excused));
  json.add("price_bound", run.price_bound ? Json(money.shown(*run.price_bound)) : Json());
  json.add("baselines", Json::list(run.baselines, [&](const Baseline& baseline) {
             return Json::object({{"name", baseline.name}, {"result", priced_line(baseline.result, money)}});
           }));
  json.add("resolution", run.resolution);
  json.add("constant", Json::list(run.constant, [](Objective objective) { return name_of(objective); }));
}

/// The page cannot change the limits on objectives, nor steady's rates, so it is given what follows from
/// them.
void add_choice(Json& json, const RunSummary& run) {
  const auto weights = strategies_of(run.settings);
  json.add("strategies", Json::list(strategy_names(run.settings), [&](const std::string& name) {
             return Json::object(
                 {{"name", name}, {"weights", weights.contains(name) ? Json(weights.at(name)) : Json()}});
           }));
  json.add("default_strategy", default_strategy_of(run.settings));
  const ChoiceLimits& limits = run.settings.choose.limits;
  const Money money(run.relative_prices);
  const auto given = [&](const auto& limit) { return money.limit(limit.first, limit.second); };
  const auto is_met = [&](const PlanSummary& plan) { return missed_limits(run, plan, plan.moves).empty(); };
  json.add(
      "limits",
      Json::object(
          {{"objectives", Json::list(limits.objectives, given)},
           {"met", Json::list(run.plans, is_met)},
           {"moves", limits.moves.kind == ChoiceLimit::Kind::none ? Json() : Json(limits.moves.amount)}}));
  const Tariff tariff(run);
  const auto cost = [&](const PlanSummary& plan) { return tariff.cost(plan, run.plans[0]); };
  json.add("steady", Json::object({{"costs", Json::list(run.plans, cost)},
                                   {"move", money.shown(tariff.move)},
                                   {"hot_spot", money.shown(tariff.rates[Objective::occupancy])},
                                   {"margin", tariff.margin},
                                   {"has_duties", has_duties(run)}}));
}

void add_search(Json& json, const RunSummary& run) {
  json.add("stop", stop_names.at(static_cast<std::size_t>(run.stop)));
  json.add("evaluations", run.evaluations);
  json.add("accuracy", Json::list(run.accuracy, [&](const SurrogateAccuracy& each) {
             const Money money(run.relative_prices || each.objective != Objective::resource);
             return Json::object({{"objective", name_of(each.objective)},
                                  {"correlation", each.correlation},
                                  {"rmse", money.shown(each.rmse)}});
           }));
  json.add("history", Json::list(run.history, [](const RunSummary::Progress& each) {
             return Json::object({{"evaluations", each.evaluations}, {"hypervolume", each.hypervolume}});
           }));
}

void add_horizon(Json& json, const Problem& problem) {
  const Sizes& sizes = problem.sizes();
  const ForecastSettings& forecast = problem.settings().forecast;
  json.add("resources", Json::list(shown_columns(sizes), [&](int column) {
             const Sizes::Column& resource = sizes.columns()[column];
             const std::optional<double> knee = knee_of(problem, column);
             return Json::object({{"name", resource.name},
                                  {"forecast", resource.curve >= 0},
                                  {"knee", knee ? Json(*knee) : Json()}});
           }));
  json.add("periods", sizes.periods());
  json.add("period_seconds", forecast.from_usage ? Json(forecast.period_seconds) : Json());
}

Json group_line(const BlockerGroup& group, Money money) {
  Json variant;
  if (group.variant) {
    variant = Json::object({{"freed", static_cast<int>(group.variant->freed.size())},
                            {"moves", group.variant->moves},
                            {"saving", money.shown(-group.variant->objectives[Objective::resource])}});
  }
  return Json::object({{"reasons", Json::list(group.reasons, std::identity())},
                       {"nodes", Json::list(group.nodes, std::identity())},
                       {"price", money.shown(group.price)},
                       {"remedy", group.remedy},
                       {"planned", group.planned},
                       {"variant", variant}});
}

Json what_if_line(const RunSummary& run) {
  if (run.settings.what_if.empty()) return {};
  Json json = Json::object({{"workloads", static_cast<int>(run.settings.what_if.size())}});
  if (!run.sizing) return json;
  const auto shown = [&](std::optional<double> price) {
    return price ? Json(Money(run.relative_prices).shown(*price)) : Json();
  };
  json.add("ladder", Json::object({{"repacked", shown(run.sizing->repacked)},
                                   {"with_new_nodes", shown(run.sizing->with_new_nodes)}}));
  return json;
}

Json bill_line(const Bill& bill, Money money) {
  const auto line = [&](const Bill::Share& share) {
    return Json::object({{"name", share.name},
                         {"pods", share.pods},
                         {"used", money.shown(share.used)},
                         {"unused", money.shown(share.unused)},
                         {"idle", money.shown(share.idle)}});
  };
  return Json::object(
      {{"by", bill.by}, {"unmeasured", bill.unmeasured}, {"shares", Json::list(bill.shares, line)}});
}

}  // namespace

Json page_summary(const RunSummary& run, std::span<const PlanSteps> plans, std::span<const NodeLoads> loads,
                  const Problem& problem, const std::string& folder) {
  const Timestamp time = problem.snapshot().time;
  Json json = Json::object({{"folder", folder},
                            {"fingerprint", run.fingerprint},
                            {"time", time > 0 ? Json(describe_time(time)) : Json()},
                            {"pods", problem.pod_count()},
                            {"relative_prices", run.relative_prices},
                            {"what_if", what_if_line(run)},
                            {"has_bill", run.bill.has_value()},
                            {"health_is_a_prior", health_is_a_prior(run.settings)}});
  add_front(json, run, plans, loads);
  add_choice(json, run);
  add_search(json, run);
  add_horizon(json, problem);
  return json;
}

Json page_nodes(const RunSummary& run, const Problem& problem, std::span<const Provision> new_nodes) {
  const Money money(run.relative_prices);
  std::vector<NodeId> ids(problem.node_count());
  std::iota(ids.begin(), ids.end(), 0);
  return Json::list(ids, [&](NodeId id) {
    const Node& node = problem.snapshot().nodes[id];
    const NodeFacts& facts = problem.node(id);
    Json json = Json::object({{"name", node.name},
                              {"zone", node.zone},
                              {"pool", node.pool.empty() ? node.instance_type : node.pool},
                              {"price", money.shown(facts.price)},
                              {"health", facts.health},
                              {"grade", name_of(facts.grade)}});
    if (!problem.is_new(id)) return json;
    const Provision& order = new_nodes[id - problem.existing_count()];
    json.add("order", Json::object({{"type", order.instance_type},
                                    {"spot", order.spot},
                                    {"estimated", order.type && order.type->estimated}}));
    return json;
  });
}

Json page_costs(const RunSummary& run) {
  const Money money(run.relative_prices);
  const auto line = [&](const SizingWorth::Gain& gain) {
    return Json::object({{"workload", gain.workload},
                         {"pods", gain.replicas},
                         {"today", Json(gain.today)},
                         {"advised", Json(gain.advised)},
                         {"saving", money.shown(gain.saving)}});
  };
  return Json::object({{"bill", run.bill ? bill_line(*run.bill, money) : Json()},
                       {"gains", Json::list(run.sizing.value_or(SizingWorth{}).gains, line)}});
}

Json page_blockers(const RunSummary& run, const Snapshot& snapshot, int id, const PlanSteps& steps) {
  const auto line = [&](const BlockerGroup& group) { return group_line(group, Money(run.relative_prices)); };
  return Json::object(
      {{"plan", id}, {"groups", Json::list(rank_blockers(snapshot, run.settings, steps), line)}});
}

}  // namespace stowage

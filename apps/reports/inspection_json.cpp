#include <functional>

#include "apps/reports/blockers.hpp"
#include "apps/reports/forecast_report.hpp"
#include "apps/reports/inspection.hpp"
#include "apps/reports/stuck_pod.hpp"
#include "apps/text/json.hpp"
#include "apps/text/money.hpp"
#include "cluster/fingerprint.hpp"

namespace stowage {
namespace {

Json totals_json(const Inspection& found) {
  Json totals = Json::object();
  for (const auto& [resource, allocatable, requested, peak_load] : found.totals) {
    totals.add(resource, Json::object({{"allocatable", in_natural_units(resource, allocatable)},
                                       {"requested", in_natural_units(resource, requested)},
                                       {"peak_load", in_natural_units(resource, peak_load)}}));
  }
  return totals;
}

Json sick_node_json(const Snapshot& snapshot, const Inspection::SickNode& sick) {
  const Node& node = snapshot.nodes.at(snapshot.find_node(sick.name).value());
  return Json::object({{"node", sick.name},
                       {"grade", name_of(sick.health.grade)},
                       {"health", sick.health.probability},
                       {"ready", node.ready},
                       {"problems", Json::list(node.problems)},
                       {"alerts", Json::list(node.alerts, [](const Alert& alert) { return alert.name; })}});
}

Json stuck_pod_json(const Snapshot& snapshot, const Inspection::StuckPod& stuck) {
  const StuckPodFacts facts = facts_of(snapshot, stuck);

  return Json::object({{"pod", facts.pod.name},
                       {"node", Json::null_if_empty(facts.pod.node)},
                       {"age_seconds", static_cast<double>(facts.age_seconds)},
                       {"cause", facts.cause},
                       {"finalizers", Json::list(facts.pod.finalizers)},
                       {"holds", Json(facts.held)},
                       {"safe_to_clear", stuck.trouble.danger.empty()},
                       {"danger", Json::null_if_empty(stuck.trouble.danger)}});
}

Json breach_json(const Inspection::Breach& breach) {
  return Json::object({{"rule", breach.rule},
                       {"pod", Json::null_if_empty(breach.pod)},
                       {"node", breach.node},
                       {"reason", breach.reason}});
}

}  // namespace

Json inspection_json(const Snapshot& snapshot, const Settings& settings, const Inspection& found,
                     const ForecastReport& forecast) {
  Json holds = Json::object();
  for (const auto& [hold, pods] : found.holds) holds.add(name_of(hold), pods);
  Json unsupported = Json::object();
  for (const auto& [feature, pods] : found.unsupported) unsupported.add(feature, Json::list(pods));
  Json not_first = Json::object();
  for (const Pod& pod : snapshot.pods) {
    if (!pod.why_not_first.empty() && !pod.node.empty() && !pod.terminating())
      not_first.add(pod.name, pod.why_not_first);
  }

  return Json::object(
      {{"nodes", found.nodes},
       {"pods", found.pods},
       {"pending", found.pending},
       {"terminating", found.terminating},
       {"movable", found.movable},
       {"workloads", found.workloads},
       {"periods", snapshot.forecast.periods},
       {"usage", usage_json(forecast, false)},
       {"fingerprint", fingerprint_of(snapshot)},
       {"totals", totals_json(found)},
       {"objectives", found.objectives},
       {"constant", Json::list(found.constant, [](Objective each) { return name_of(each); })},
       {"relative_prices", found.relative_prices},
       {"monthly_price", Money(found.relative_prices).monthly(found.objectives[Objective::resource])},
       {"grade", name_of(found.grade)},
       {"alerts", Json::list(snapshot.alerts, [](const Alert& alert) { return alert.name; })},
       {"health_is_a_prior", health_is_a_prior(settings)},
       {"sick_nodes",
        Json::list(found.sick_nodes, [&](const auto& sick) { return sick_node_json(snapshot, sick); })},
       {"stuck_pods",
        Json::list(found.stuck, [&](const auto& stuck) { return stuck_pod_json(snapshot, stuck); })},
       {"broken_rules", Json::list(found.breaches, breach_json)},
       {"holds", holds},
       {"unsupported", unsupported},
       {"cannot_start_first", not_first},
       {"blockers", Json::list(found.blockers, blocker_json)},
       {"exposure", Json(std::optional(found.exposure))},
       {"excused", Json::list(found.excused)}});
}

}  // namespace stowage

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "apps/reports/availability.hpp"
#include "apps/reports/blockers.hpp"
#include "apps/reports/forecast_report.hpp"
#include "apps/reports/inspection.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/reports/stuck_pod.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::array<std::string_view, objective_count> objective_meanings = {
    "the mean chance that a pod's node stays normal",
    "the price of the nodes",
    "the change in Terminating pods, in percent",
    "hot spots: load above each resource's knee",
    "load over supply",
    "what the moves cost",
    "the share of soft wishes met"};

constexpr std::array<std::string_view, hold_names.size()> hold_meanings = {
    "a DaemonSet's pod, or a static one",
    "being deleted",
    "no controller would recreate it",
    "it or its node is marked not to be disrupted",
    "its disruption budget allows nothing, or it has two",
    "a StatefulSet's pod on a node that is not Ready",
    "uses a scheduling feature that is not modelled",
    "its workload's only running or only Ready pod",
    "work that runs once, such as a Job's",
    "has a system-critical priority",
    "keeps data in a hostPath",
    "took too long to start",
    "its controller may not replace it",
    "its workload is short of Ready pods",
    "not known to run on another architecture",
    "keeps data in an emptyDir",
    "the config names it under `hold`"};

void add_totals(Page& page, const Snapshot& snapshot, const Inspection& found) {
  page.section(fmt::format(
      "{}, {} and {}. Of the pods, {} can move, {} Pending and {} Terminating.", counted(found.nodes, "node"),
      counted(found.pods, "pod"), counted(found.workloads, "workload"), found.movable,
      fmt::format("{} {}", found.pending, found.pending == 1 ? "is" : "are"), found.terminating));
  const Forecast& forecast = snapshot.forecast;
  const bool forecast_given = !forecast.empty();
  page.line(forecast_given ? fmt::format("Load is forecast for {}.", counted(forecast.periods, "period"))
                           : "There is no forecast, so each pod's load is its request.");
  if (found.totals.empty()) return;
  Rows rows = {{"resource", "allocatable", "requested", ""}};
  if (forecast_given) rows[0].emplace_back("peak load");
  for (const Inspection::Total& total : found.totals) {
    const auto amount = [&](double value) {
      return figure(in_natural_units(total.resource, value)) +
             (counted_in_bytes(total.resource) ? " GiB" : "");
    };
    const auto share = [&](double value) {
      return total.allocatable > 0 ? percent(value / total.allocatable, 0) : "";
    };
    rows.push_back(
        {total.resource, amount(total.allocatable), amount(total.requested), share(total.requested)});
    if (forecast_given)
      rows.back().insert(rows.back().end(), {amount(total.peak_load), share(total.peak_load)});
  }
  page.gap();
  page.table("lrrrrr", std::move(rows));
}

void add_objectives(Page& page, const Inspection& found) {
  const Money money(found.relative_prices);
  Rows rows = {{"objective", "now", "best", "meaning"}};
  for (const Objective objective : all_objectives) {
    std::string meaning(objective_meanings.at(static_cast<std::size_t>(objective)));
    const bool is_money = objective == Objective::resource && money.is_real();
    const double value = found.objectives[objective];
    if (objective == Objective::resource) meaning += fmt::format(", {}", money.unit());
    if (std::ranges::count(found.constant, objective) > 0) meaning += " (cannot vary here)";
    rows.push_back({std::string(name_of(objective)), is_money ? money.cell(value, value) : figure(value),
                    sense_of(objective) > 0 ? "low" : "high", meaning});
  }
  page.gap();
  page.table("lrll", std::move(rows));
}

std::string described(const Alert& alert) {
  return fmt::format("P{} alert {}", static_cast<int>(alert.severity), alert.name);
}

std::string signs_of(const Snapshot& snapshot, const Inspection& found, const Node& node) {
  std::vector<std::string> signs = node.problems;
  if (!node.ready) signs.insert(signs.begin(), "not Ready");
  for (const Alert& alert : node.alerts) signs.push_back(described(alert));
  for (const auto& [signal, value] : node.signals) {
    if (value != 0) signs.push_back(fmt::format("{}={}", signal, figure(value)));
  }
  const auto stuck = std::ranges::count_if(found.stuck, [&](const Inspection::StuckPod& each) {
    return snapshot.pods[each.pod].node == node.name;
  });
  if (stuck > 0) signs.push_back(counted(stuck, "stuck pod"));
  return fmt::to_string(fmt::join(signs, ", "));
}

void add_health(Page& page, const Snapshot& snapshot, const Settings& settings, const Inspection& found) {
  page.section(fmt::format("Cluster health: {}.{}", name_of(found.grade),
                           health_is_a_prior(settings) ? fmt::format(" {}", prior_notice) : ""));
  std::vector<std::string> alerts(snapshot.alerts.size());
  std::ranges::transform(snapshot.alerts, alerts.begin(), described);
  if (!alerts.empty()) page.line(fmt::format("On the cluster itself: {}.", fmt::join(alerts, ", ")));
  if (found.sick_nodes.empty()) return;
  std::vector<Inspection::SickNode> worst_first = found.sick_nodes;
  std::ranges::stable_sort(worst_first, {}, [](const Inspection::SickNode& sick) {
    return std::pair(sick.health.grade != Grade::fatal, sick.health.probability);
  });
  Rows rows;
  for (const auto& [name, health] : worst_first) {
    rows.push_back({name, std::string(name_of(health.grade)), figure(health.probability, 1),
                    signs_of(snapshot, found, snapshot.nodes.at(snapshot.find_node(name).value()))});
  }
  page.excerpt("llrl", {"sick node", "grade", "health", "signs"}, std::move(rows));
}

std::string cause_of(const StuckPodFacts& facts) {
  if (facts.pod.finalizers.empty()) return std::string(facts.cause);
  return fmt::format("{} {}", facts.cause == "finalizer" ? "finalizer" : "dead-node, and finalizer",
                     fmt::join(facts.pod.finalizers, ", "));
}

void add_stuck_pods(Page& page, const Snapshot& snapshot, const Settings& settings, const Inspection& found) {
  if (found.stuck.empty()) return;
  Rows rows = {{"pod", "node", "age", "cause", "holds", "safe to clear"}};
  bool any_safe = false;
  for (const Inspection::StuckPod& stuck : found.stuck) {
    const StuckPodFacts facts = facts_of(snapshot, stuck);
    std::vector<std::string> held;
    for (const auto& [resource, amount] : facts.held) {
      held.push_back(describe_amount(resource, static_cast<double>(amount)) + " " + resource);
    }
    const std::string& danger = stuck.trouble.danger;
    any_safe |= danger.empty();
    rows.push_back({facts.pod.name, facts.pod.node, age(facts.age_seconds), cause_of(facts),
                    held.empty() ? "nothing" : fmt::to_string(fmt::join(held, ", ")),
                    danger.empty() ? "yes" : "no: " + danger});
  }
  page.section(counted(std::ssize(found.stuck), "pod") + " stuck in Terminating:");
  page.table("llrlll", std::move(rows));
  if (any_safe && !settings.allow.cleanup)
    page.line("`--allow cleanup` lets plans clear those that are safe.");
}

/// A workload's replicas tend to break a rule together, so they share a row.
void add_breaches(Page& page, const Snapshot& snapshot, const Inspection& found) {
  if (found.breaches.empty()) return page.section("No rule is broken as things stand.");
  std::map<std::pair<std::string, std::string>, std::vector<const Inspection::Breach*>> groups;
  for (const Inspection::Breach& breach : found.breaches) {
    const auto pod = snapshot.find_pod(breach.pod);
    const std::string& workload = pod ? snapshot.pods[*pod].workload : breach.node;
    groups[{breach.rule, workload.empty() ? breach.pod : workload}].push_back(&breach);
  }
  Rows rows;
  for (const auto& [key, group] : groups) {
    const auto& [rule, pod, node, reason] = *group.front();
    std::string place = pod.empty() ? node : fmt::format("{} on {}", pod, node);
    if (group.size() > 1) place += ", and " + counted(std::ssize(group) - 1, "other replica");
    rows.push_back({rule, place, reason});
  }
  page.section(fmt::format("Rules are already broken in {}. These may stay, but no plan adds to them:",
                           counted(std::ssize(found.breaches), "place")));
  page.excerpt("lll", {"rule", "where", "reason"}, std::move(rows));
}

std::string lifted_by(Hold hold, bool may_start_first) {
  if (hold == Hold::unknown_controller) return "config: controllers";
  if (hold == Hold::config) return "config: hold";
  if (!can_be_lifted(hold)) return "";
  const bool for_uptime = hold == Hold::sole_replica || hold == Hold::critical;
  return fmt::format("--allow {}{}", may_start_first && for_uptime ? "start-first or " : "", name_of(hold));
}

void add_holds(Page& page, const Snapshot& snapshot, const Settings& settings, const Inspection& found) {
  if (found.holds.empty()) return page.section("No pod is held in place.");
  const bool some_start_first =
      !settings.allow.start_first && std::ranges::any_of(snapshot.pods, &Pod::may_start_first);
  Rows rows = {{"reason", "pods", "meaning", "lifted by"}};
  for (const auto& [hold, pods] : found.holds) {
    const std::string name(name_of(hold));
    rows.push_back({name, std::to_string(pods), std::string(hold_meanings.at(static_cast<std::size_t>(hold))),
                    lifted_by(hold, some_start_first)});
  }
  page.section("Pods held in place, each counted under all of its reasons:");
  page.table("lrll", std::move(rows));
}

void add_obstacles_to_starting_first(Page& page, const Snapshot& snapshot) {
  std::map<std::string_view, std::vector<const Pod*>> by_reason;
  for (const Pod& pod : snapshot.pods) {
    if (!pod.why_not_first.empty() && !pod.node.empty() && !pod.terminating())
      by_reason[pod.why_not_first].push_back(&pod);
  }
  if (by_reason.empty()) return;
  Rows rows;
  for (const auto& [reason, pods] : by_reason)
    rows.push_back({std::to_string(pods.size()), pods.front()->name, std::string(reason)});
  page.section("Pods of Deployments that cannot start first:");
  page.excerpt("rll", {"pods", "such as", "because"}, std::move(rows));
}

void add_unsupported(Page& page, const Inspection& found) {
  if (found.unsupported.empty()) return;
  Rows rows;
  for (const auto& [feature, pods] : found.unsupported) {
    rows.push_back({feature, std::to_string(pods.size()), pods.at(0)});
  }
  page.section("Features that are not modelled, and so hold their pods:");
  page.excerpt("lrl", {"feature", "pods", "such as"}, std::move(rows));
}

}  // namespace

Page inspection_text(const Snapshot& snapshot, const Settings& settings, const Inspection& found,
                     const ForecastReport& forecast) {
  Page page;
  add_totals(page, snapshot, found);
  add_usage_counts(page, forecast);
  add_objectives(page, found);
  add_health(page, snapshot, settings, found);
  if (found.pods > 0) add_stranding(page, "Today", found.exposure, found.excused);
  add_stuck_pods(page, snapshot, settings, found);
  add_breaches(page, snapshot, found);
  add_holds(page, snapshot, settings, found);
  add_obstacles_to_starting_first(page, snapshot);
  add_unsupported(page, found);
  add_blockers(page, snapshot, found.blockers);
  return page;
}

}  // namespace stowage
